import { compiledObjects, type ProjectObject } from "../model.ts";
import type { Application } from "../semantics/analysis.ts";
import type { Expression } from "../semantics/bound.ts";
import { type Pou, qualifiedName, testRoutine, type Variable } from "../semantics/symbols.ts";
import { type Type, UNKNOWN } from "../semantics/types.ts";
import type { Span } from "../syntax/ast.ts";
import { Overlaps, overlaid } from "./overlaps.ts";
import { CLOCK, isAddress, isCell, LONG_CLOCK, type Place, Places } from "./places.ts";
import { Pointers } from "./pointers.ts";
import {
  and,
  choose,
  converted,
  FALSE,
  type Frame,
  foldGraph,
  type Inexact,
  liesWithin,
  partsOf,
  type Read,
  type Site,
  type Term,
  TRUE,
  type Unknown,
  type Write,
  zeroOf,
} from "./terms.ts";

/** A point at which the code goes wrong while `guard` holds. What the cycle computes after that means nothing. */
export interface Stop {
  /** `not_modelled` is code that may do anything: it has an error, or nests or repeats beyond our limits. */
  code: "division_by_zero" | "bad_index" | "bad_pointer" | "watchdog" | "not_modelled";
  guard: Term;
  site: Site;
  /** For `not_modelled`: a sentence that says why. */
  message?: string;
}

/** A point at which the code may go wrong while `guard` holds, in a way that the model cannot judge. It runs on. */
export interface Hazard {
  guard: Term;
  site: Site;
  message: string;
}

export interface Call {
  callee: Pou;
  instance?: Place;
  guard: Term;
  site: Site;
  /** The writes that it made are those from `from` up to but not including `to`. Its inputs are set before them. */
  from: number;
  to: number;
  /** What its VAR_IN_OUT and reference pins stand for, where that is one place. */
  aliases: Map<Variable, Place>;
  task?: string;
}

/** What stays the same over all attempts to lay one cycle out. */
export interface Setting {
  application: Application;
  places: Places;
  overlaps: Overlaps;
  pointers: Pointers;
  /** Cells that another task may change at any moment, with the tasks that write them. */
  shared: ReadonlyMap<Place, ReadonlySet<string>>;
  /** Whether the code of a library may be relied on. */
  trusts(pou: Pou): boolean;
  /** See `CycleOptions`. */
  seals?(instance: Place): readonly Expression[] | undefined;
  modestLibraries?: boolean;
  skipsUses?: boolean;
  deadline?: number;
  /** In reads and writes. Past this, no more calls are followed. */
  mostWork: number;
  /** The text of an object's declaration, where it is at hand. */
  declarationOf(path: string): string;
}

/** The state of one call. */
export interface Activation {
  frame: Frame;
  locals: Map<Variable, Place>;
  /** For each label that a jump is on its way to, when it is. */
  jumps: Map<string, Term>;
  /** How many RETURN and JMP statements were laid out, and how many of those and of EXIT and CONTINUE. */
  leaves: number;
  departures: number;
  loop?: { exits: Term[]; continues: Term[] };
}

/** What one task reads of the lasting cells. */
interface Reader {
  cells: Set<Place>;
  /** Those in which it has found a known value. */
  known: Set<Place>;
  /** The other reads, in order, unless they are open already. */
  reads: Read[];
}

const isNumber = ({ kind }: Type): boolean => kind === "int" || kind === "enum";

/** Runs code on terms in place of values, and keeps the record. */
export class Lowering {
  readonly writes: Write[] = [];
  readonly stops: Stop[] = [];
  readonly hazards: Hazard[] = [];
  readonly calls: Call[] = [];
  readonly writesTo = new Map<Place, Write[]>();
  /** The lasting cells among those. */
  readonly written: Place[] = [];
  /** By task. */
  readonly readers = new Map<string | undefined, Reader>();
  /** With `seals`: the reads of lasting cells that find a known value which another call has left. */
  readonly knownReads: Read[] = [];
  /** What the code has handed to each unseen instance by address. */
  readonly lent = new Map<Place, Set<Place>>();
  /** The sealed instances that were called, each with the cell that records its calls. */
  readonly sealed = new Map<Place, Place>();
  /** The variables of the calls that have not returned yet. */
  readonly running = new Set<Place>();
  /** When the statement that is being laid out runs. */
  guard = TRUE;
  task: string | undefined;
  /** Whether a read was open already when the code after it was laid out. */
  restsOnSharing = false;
  /** How many loops are around the statement, in all calls. */
  loops = 0;
  /** A measure of the effort so far. */
  work = 0;
  /** How much of it went into long loops, and into each loop. */
  extraWork = 0;
  readonly spentOn = new Map<object, number>();
  private readonly starts = new Map<Place, Term>();
  private readonly summaries = new Map<Place, { task?: string; parts: Term[] }>();
  private readonly openness = new Map<Term, boolean>();
  private readonly keys = new Map<string, number>();

  constructor(
    readonly setting: Setting,
    public activation: Activation,
    /** Whether memory is still zero, as before the initial values are set. */
    private readonly isCold = false,
  ) {}

  get places(): Places {
    return this.setting.places;
  }

  siteOf({ start, end }: Span): Site {
    return { start, end, frame: this.activation.frame };
  }

  /** Lays out `work` for the cycles in which `condition` holds as well. */
  when<Result>(condition: Term, work: () => Result): Result {
    const { guard } = this;
    this.guard = and(guard, condition);
    const result = work();
    this.guard = guard;
    return result;
  }

  startOf(cell: Place): Term {
    if (cell.life === "call" || (this.isCold && cell !== CLOCK && cell !== LONG_CLOCK)) return zeroOf(cell.type);
    const start = this.starts.get(cell) ?? { kind: "start", type: cell.type, place: cell };
    this.starts.set(cell, start);
    return start;
  }

  /** What the cell holds after all that was laid out so far. */
  latest(cell: Place): Term {
    return this.writesTo.get(cell)?.at(-1)?.after ?? this.startOf(cell);
  }

  read(cell: Place, span: Span, guard = this.guard): Term {
    this.work++;
    const last = this.writesTo.get(cell)?.at(-1);
    const value = last ? (liesWithin(guard, last.guard) ? last.value : last.after) : this.startOf(cell);
    const site = this.siteOf(span);
    const read: Read = {
      kind: "read",
      type: cell.type,
      known: value.known,
      place: cell,
      at: this.writes.length,
      value,
      site,
    };
    if (cell.life === "call") return read;
    let reader = this.readers.get(this.task);
    if (!reader) {
      reader = { cells: new Set(), known: new Set(), reads: [] };
      this.readers.set(this.task, reader);
    }
    reader.cells.add(cell);
    if (this.setting.seals && read.known !== undefined && last?.site.frame !== site.frame) this.knownReads.push(read);
    if (this.isDisturbed(cell, this.task)) {
      this.open(read);
      this.restsOnSharing = true;
    } else if (read.known === undefined) reader.reads.push(read);
    else reader.known.add(cell);
    return read;
  }

  /** Whether another task may change the cell while this one runs. */
  isDisturbed(cell: Place, task: string | undefined): boolean {
    const writers = this.setting.shared.get(cell);
    return writers !== undefined && !this.isCold && (writers.size > 1 || (task !== undefined && !writers.has(task)));
  }

  /** Lets the read give any value. */
  open(read: Read): void {
    const { place, site } = read;
    const unknown = this.unknownAt(site as Site, "other_task", place.name, place.type, [this.startOf(place)]);
    unknown.undisturbed = read.value;
    read.value = unknown;
    read.known = undefined;
  }

  /** Whether the layout may have looked behind a read whose value is not known. Only pointers and loops do. */
  hasReliedOn(read: Read): boolean {
    return isAddress(read.type) || this.openness.get(read) === false;
  }

  /** Whether the term rests on an unknown of this cycle. */
  isOpen(root: Term): boolean {
    const parts = (term: Term) => (term.known !== undefined || term.kind === "unknown" ? [] : partsOf(term));
    const isOpen = (term: Term) => term.kind === "unknown" || parts(term).some((part) => this.openness.get(part));
    return foldGraph(root, this.openness, parts, isOpen);
  }

  /** One term that rests on all that a variable holds. It grows with the writes, so a large one is read only once. */
  contentOf(place: Place, span: Span): Term {
    if (isCell(place.type)) return this.read(place, span);
    this.work++;
    const known = this.summaries.get(place);
    const isValid = known !== undefined && known.task === this.task;
    const parts = isValid ? known.parts : this.cellValues(place, span);
    const content =
      isValid && parts.length === 1 ? (parts[0] as Term) : this.unknown("pointer", place.name, UNKNOWN, parts, span);
    this.summaries.set(place, { task: this.task, parts: [content] });
    return content;
  }

  /** Whatever the guard, since the result is used again under other guards. */
  private cellValues(place: Place, span: Span): Term[] {
    return this.places.cellsOf(place).map((cell) => this.read(cell, span, TRUE));
  }

  write(cell: Place, given: Term, span: Span, bit?: number): void {
    const value = this.fitted(given, cell.type, span);
    this.record(cell, value, span, bit);
    const shared = this.setting.overlaps.of(cell);
    if (!shared) return;
    for (const other of shared.others) {
      const before = this.read(other.cell, span);
      const after = overlaid(shared.own, value, other, before);
      this.record(other.cell, after ?? this.unknown("overlap", cell.name, before.type, [value, before], span), span);
    }
  }

  private record(target: Place, value: Term, span: Span, bit?: number): void {
    const { guard, task } = this;
    if (guard === FALSE) return;
    this.work++;
    const earlier = this.writesTo.get(target);
    const after = guard === TRUE ? value : choose(guard, value, earlier?.at(-1)?.after ?? this.startOf(target));
    const write = { order: this.writes.length, target, value, guard, after, site: this.siteOf(span), task, bit };
    this.writes.push(write);
    if (earlier) earlier.push(write);
    else this.writesTo.set(target, [write]);
    if (!earlier && target.life !== "call") this.written.push(target);
    if (this.summaries.size > 0)
      for (let level: Place | undefined = target; level; level = level.parent)
        this.summaries.get(level)?.parts.push(guard, value);
  }

  /** The term as a value of `type`, where the typed tree spells no conversion. */
  fitted(term: Term, type: Type, span: Span): Term {
    const from = term.type;
    if (from === type) return term;
    if (from.kind === "unknown" || type.kind === "unknown" || from.kind === "void") {
      if (term.kind === "unknown") return { ...term, type };
      const isNamed = term.kind === "read" && term.place.life === "live";
      return this.unknown("unseen_code", isNamed ? term.place.name : "", type, [term], span);
    }
    if (from.kind === "string" && type.kind === "string")
      return from.length > type.length ? converted(term, type) : term;
    return isNumber(from) && isNumber(type) ? converted(term, type) : term;
  }

  unknown(cause: Inexact, name: string, type: Type, operands: Term[], span: Span): Unknown {
    return this.unknownAt(this.siteOf(span), cause, name, type, operands);
  }

  private unknownAt(site: Site, cause: Inexact, name: string, type: Type, operands: Term[]): Unknown {
    const { frame } = site;
    const stem = `${cause} ${name} in ${frame.instance?.key ?? ""} ${qualifiedName(frame.body.pou)}`.toLowerCase();
    const count = (this.keys.get(stem) ?? 0) + 1;
    this.keys.set(stem, count);
    return { kind: "unknown", type, cause, name, key: `${stem} ${count}`, operands, site };
  }

  /** Gives every cell a value that rests on `source`, which is unknown. */
  scramble(cells: Iterable<Place>, source: Term, span: Span): void {
    if (source.kind !== "unknown") return;
    for (const cell of cells)
      this.write(cell, { ...source, type: cell.type, key: `${source.key} ${cell.key}`, operands: [source] }, span);
  }

  stop(code: Stop["code"], condition: Term, span: Span, message?: string): void {
    const guard = and(this.guard, condition.known === true ? TRUE : condition);
    if (guard.known !== false) this.stops.push({ code, guard, site: this.siteOf(span), message });
  }

  hazard(condition: Term, span: Span, message: string): void {
    const guard = and(this.guard, condition);
    if (guard.known !== false) this.hazards.push({ guard, site: this.siteOf(span), message });
  }
}

export function settingFor(application: Application, objects: readonly ProjectObject[] = []): Setting {
  const places = new Places();
  const compiled = compiledObjects(objects);
  const overlaps = new Overlaps(application, compiled, places);
  const declarations = new Map(compiled.map(({ path, declaration }) => [path, declaration]));
  return {
    application,
    places,
    overlaps,
    pointers: new Pointers(places),
    shared: new Map(),
    trusts: () => true,
    mostWork: 2_000_000,
    declarationOf: (path) => declarations.get(path) ?? "",
  };
}

/** A lowering for expressions that stand in no POU. */
export function inGlobalScope(setting: Setting, source = "", isCold = false): Lowering {
  return new Lowering(setting, activationOf({ body: { pou: testRoutine("", ""), source }, uses: [] }), isCold);
}

export function activationOf(frame: Frame): Activation {
  return { frame, locals: new Map(), jumps: new Map(), leaves: 0, departures: 0 };
}
