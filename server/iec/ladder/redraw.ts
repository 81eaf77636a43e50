import { Failure } from "../../common/failure.ts";
import { sameName } from "../../common/names.ts";
import { printXml, type XmlElement } from "../../common/xml.ts";
import { contentOf, parseDrawing, readNetworks } from "../diagram/text.ts";
import type { ProjectObject } from "../model.ts";
import { formatDiagnostic, toDiagnostics } from "../syntax/diagnostic.ts";
import { Callees } from "./callees.ts";
import { LadderDrawing, type LadderForm } from "./draw.ts";
import type { Box, Callee, FindCallee, Network } from "./model.ts";
import { ladderNetworks, railsOf } from "./networks.ts";
import { printNetwork } from "./print.ts";
import { readLadder } from "./resolve.ts";
import { type Part, Refusal, readWiring } from "./wiring.ts";

export interface RedrawOptions {
  /** Names the body in errors. */
  path?: string;
  /** The body's drawing so far. It gives the form, and networks whose text has not changed are taken over from it. */
  drawing?: string;
  find?: FindCallee;
}

/** Ladder text as a body for PLCopenXML. Throws `bad_ladder`, with lines and columns, if it cannot be drawn. */
export function redraw(text: string, { path = "ladder", drawing, find }: RedrawOptions = {}): string {
  const old = drawing === undefined ? undefined : contentOf(parseDrawing(drawing));
  if (old && old.name !== "LD") {
    throw new Failure(
      "read_only",
      `${path} is ${old.name}, whose text can be read but not written.`,
      "Change it in the IDE.",
    );
  }
  const learnt = old && calleesIn([old]);
  const known = withLearnt(find, (name) => learnt?.(name));
  const interfaceOf = (box: Box) =>
    box.role === "operator" || box.role === "execute"
      ? undefined
      : known(box.role === "block" ? box.type : box.callee.text);
  const unchanged = new Map<string, XmlElement[][]>();
  for (const { network, drawn } of old ? readNetworks(old) : []) {
    const key = printNetwork(network);
    // An open pin is not in the text, yet the block may have lost it.
    if (boxesIn(drawn.logic, railsOf(old as XmlElement)).some((box) => hasLostPin(box, find))) continue;
    unchanged.set(key, unchanged.get(key)?.concat([drawn.all]) ?? [drawn.all]);
  }

  const { networks, problems } = readLadder(text, known);
  const kept = new Map<Network, XmlElement[] | undefined>(networks.map((network) => [network, undefined]));
  const broken = (network: Network, code?: string) =>
    problems.some(
      (problem) => problem.start >= network.start && problem.start <= network.end && (!code || problem.code === code),
    );
  for (const network of networks) {
    if (unchanged.size > 0 && !(problems.length > 0 && broken(network, "ladder_syntax")))
      kept.set(network, unchanged.get(printNetwork(network))?.shift());
    if (!network.unreadable || kept.get(network)) continue;
    const message = `Network ${network.number} has no text form, so it cannot be changed or copied. Leave its lines as they were.`;
    problems.push({ start: network.start, end: network.start, severity: "error", code: "ladder_syntax", message });
  }
  // What the IDE holds already is no reason to refuse an edit elsewhere.
  const errors = problems.filter(({ start, code }) => {
    const network = networks.findLast((network) => network.start <= start);
    return code !== "open_pin" && !(network && kept.get(network));
  });
  if (errors.length > 0) {
    const lines = toDiagnostics(errors.slice(0, 20), text, path).map(formatDiagnostic);
    throw new Failure("bad_ladder", lines.join("\n"), "Correct the text. ladder_check tries it without the IDE.");
  }

  const body = new LadderDrawing(formOf(old), interfaceOf);
  for (const [network, elements] of kept) {
    if (elements) body.keep(elements);
    else body.draw(network);
  }
  return printXml(body.body(), 2);
}

/** The objects, with a drawing for each ladder text that lacks one. `context` holds what their boxes call. */
export function withDrawings(objects: readonly ProjectObject[], context = objects): ProjectObject[] {
  let callees: Callees | undefined;
  const drawn = (object: ProjectObject, around: ProjectObject[]): ProjectObject => {
    const owners = object.declaration === undefined ? around : [object, ...around];
    const children = object.children.map((child) => drawn(child, owners));
    if (object.language !== "ld" || object.drawing !== undefined) return { ...object, children };
    callees ??= new Callees(context);
    const drawing = redraw(object.implementation ?? "", { path: object.path, find: callees.seenFrom(owners) });
    return { ...object, children, drawing };
  };
  return objects.map((object) => drawn(object, []));
}

function formOf(content: XmlElement | undefined): LadderForm {
  const rail = content?.children.find(({ name }) => name === "rightPowerRail");
  return (content?.comment?.includes("LD2") ?? rail?.attributes.localId === "2147483647") ? "LD2" : "LD1";
}

function boxesIn(elements: XmlElement[], rails: Set<string>): Part[] {
  try {
    return elements.some(({ name }) => name === "block")
      ? readWiring(elements, rails).parts.filter(({ box }) => box)
      : [];
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

function hasLostPin({ box, text, inputs, outputs }: Part, find: FindCallee | undefined): boolean {
  const known = box?.role === "operator" ? undefined : find?.(box?.role === "block" ? box.type : text);
  const pins = known?.partial ? undefined : known?.pins;
  const open = [
    ...inputs.filter(({ sources }) => sources.length === 0),
    ...outputs.filter(({ readers }) => readers.length === 0),
  ];
  return !!pins && open.some(({ name }) => !/^(ENO?)?$/i.test(name) && !pins.some((pin) => sameName(pin.name, name)));
}

/** A drawn box shows its interface, which is all that we know of most library blocks. */
export function calleesIn(ladders: readonly XmlElement[]): FindCallee {
  const callees = new Map<string, Callee>();
  for (const content of ladders) {
    const rails = railsOf(content);
    for (const { box, text, inputs, outputs } of ladderNetworks(content).flatMap(({ logic }) =>
      boxesIn(logic, rails),
    )) {
      if (!box || box.role === "operator" || box.role === "execute") continue;
      const pins = [
        ...inputs.map(({ name, inOut }) => ({ name, direction: inOut ? "in_out" : "input", type: "" }) as const),
        ...outputs.map(({ name }) => ({ name, direction: "output", type: "" }) as const),
      ].filter(({ name }) => !/^(ENO?)?$/i.test(name));
      const result = outputs.some(({ name }) => !name) ? "" : undefined;
      const key = (box.role === "block" ? box.type : text).toUpperCase();
      if (pins.length >= (callees.get(key)?.pins?.length ?? 0))
        callees.set(key, { kind: box.role, type: box.type, pins, result, partial: true });
    }
  }
  return (name) => callees.get(name.toUpperCase());
}

/** Asks `learnt` for what `find` does not know. */
export function withLearnt(find: FindCallee | undefined, learnt: FindCallee): FindCallee {
  return (name) => {
    const declared = find?.(name);
    if (declared?.pins) return declared;
    const seen = learnt(declared?.kind === "block" ? declared.type : name);
    return declared ? { ...seen, ...declared, pins: seen?.pins } : seen;
  };
}
