import { readFile, stat } from "node:fs/promises";
import Papa from "papaparse";
import writeFileAtomic from "write-file-atomic";
import { Failure, hasCode } from "../../common/failure.ts";
import type { IoRow } from "./io-list.ts";

/** One channel to map. An empty variable unmaps it. */
export interface Wish {
  /** How a fault names it. */
  label: string;
  variable: string;
  device?: string;
  channel?: string;
  address?: string;
  direction?: string;
  type?: string;
  comment?: string;
  /** Why its row cannot be read. */
  fault?: string;
}

type Column = Exclude<keyof Wish, "label" | "fault">;

const MAX_BYTES = 10 * 2 ** 20;
const SEPARATORS = [";", ",", "\t", "|"];
const SPARE = /^(|-+|–|spare|reserve|reserved|free|frei|unused|n\/?[ac])$/i;

/** In English and German, without spaces and signs. Where a file has two headings for a column, the earlier here wins. */
const HEADINGS: Record<Column, string> = {
  variable:
    "variable variablename variablenname plcvariable spsvariable symbol symbolname tag tagname name signalname signal",
  device: "device devicename card module gerät geraet karte modul baugruppe",
  channel: "channel channelname channelno ch kanal kanalnr",
  address: "address plcaddress iecaddress ioaddress addr adresse spsadresse eaadresse operand",
  direction: "direction dir io inout iotype signaltype richtung ea signalart",
  type: "datatype datentyp type typ",
  comment: "comment kommentar description beschreibung function funktion funktionstext bezeichnung bemerkung text",
};

const EXPORTED = ["Device", "Channel", "Direction", "Address", "Type", "Variable", "AT", "Comment", "State", "Note"];

export async function readIoCsv(path: string, encoding = "utf-8"): Promise<Wish[]> {
  if ((await stat(path)).size > MAX_BYTES)
    throw new Failure("too_large", `${path} is larger than 10 MiB.`, "Split it.");
  const bytes = await readFile(path);
  try {
    return parseIoCsv(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch (error) {
    if (!hasCode(error, "ERR_ENCODING_INVALID_ENCODED_DATA", "ERR_ENCODING_NOT_SUPPORTED")) throw error;
    const remedy =
      "Save it as CSV UTF-8, or pass encoding: windows-1252 for Excel's plain CSV, utf-16 for its Unicode text.";
    throw new Failure("not_text", `${path} is not text in ${encoding}.`, remedy);
  }
}

/** Rows without a variable are spare channels or headings, and change nothing. */
export function parseIoCsv(text: string): Wish[] {
  for (const delimiter of SEPARATORS) {
    const { data, errors } = Papa.parse<string[]>(text.replace(/\r\n?/g, "\n"), { delimiter, newline: "\n" });
    const top = data.findIndex((row) => columnsOf(row));
    const [header = [], columns] = [data[top], columnsOf(data[top] ?? [])];
    if (!columns) continue;
    const broken = errors.find(({ type }) => type === "Quotes");
    if (broken)
      throw new Failure(
        "bad_csv",
        `Row ${(broken.row ?? 0) + 1} has a stray quotation mark.`,
        "Save the list from a spreadsheet.",
      );
    return data.slice(top + 1).flatMap((row, at): Wish[] => {
      const cells = Object.entries(columns).map(([column, index]) => [column, cleaned(row[index])]);
      const wish: Wish = { ...Object.fromEntries(cells.filter(([, cell]) => cell)), label: `Row ${top + at + 2}` };
      const lonely = row.filter((cell) => cell.trim()).length === 1;
      if (SPARE.test(wish.variable ?? "") || (lonely && !/^[\w.]+$/.test(wish.variable)) || columnsOf(row)) return [];
      if (row.slice(header.length).some((cell) => cell.trim()))
        wish.fault = `it has more cells than the header; put text that holds "${delimiter}" in quotes`;
      return [wish];
    });
  }
  const remedy =
    "It needs a row with the headings Variable and either Address or Channel. Device, Direction, Type and Comment are optional.";
  throw new Failure("bad_csv", "The I/O list has no header row.", remedy);
}

function columnsOf(row: string[]): Partial<Record<Column, number>> | undefined {
  const words = row.map((cell) =>
    cell
      .normalize()
      .toLowerCase()
      .replace(/\(.*\)|\P{L}/gu, ""),
  );
  const columns: Partial<Record<Column, number>> = {};
  for (const [column, headings] of Object.entries(HEADINGS)) {
    const heading = headings.split(" ").find((one) => words.includes(one));
    if (heading) columns[column as Column] = words.indexOf(heading);
  }
  return "variable" in columns && ("address" in columns || "channel" in columns) ? columns : undefined;
}

/** Without the marks that keep a spreadsheet from reading text as a formula or number. */
function cleaned(cell = ""): string {
  return cell
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/^'(?=[=+@-])/, "")
    .replace(/^="(.*)"$/, "$1");
}

/** `readIoCsv` takes it back. It replaces only an earlier export, never an electrician's own list. */
export async function writeIoCsv(path: string, rows: IoRow[]): Promise<void> {
  const existing = await readFile(path, "utf8").catch((error) =>
    hasCode(error, "ENOENT") ? "" : Promise.reject(error),
  );
  if (existing.trim() && !existing.startsWith(`\uFEFF${EXPORTED.join(",")}`)) {
    throw new Failure("file_exists", `${path} exists and is no I/O list of ours.`, "Name another file.");
  }
  const data = rows.map((row) => [
    row.device,
    row.channel,
    row.direction,
    row.address,
    row.type,
    row.variable,
    row.at.join(" "),
    row.comment,
    row.state,
    row.note,
  ]);
  await writeFileAtomic(
    path,
    `\uFEFF${Papa.unparse({ fields: EXPORTED, data }, { escapeFormulae: /^[=+@\t\r-]/ })}\r\n`,
  );
}
