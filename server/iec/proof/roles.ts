import { type Cycle, lineOf, type Place } from "../cycle/index.ts";
import { allObjects, compiledObjects, type ProjectObject } from "../model.ts";
import { skipsInit } from "../semantics/startup.ts";
import { qualifiedName } from "../semantics/symbols.ts";
import type { Harness } from "./harness.ts";
import { hasBitsFromOutside, isAlwaysAssigned, isOnlyClearedOrLimited } from "./hmi-writes.ts";

/**
 * `input` takes any value in every cycle. `state` is what the code left in it. `both` is a state that something outside
 * may also write between two cycles. `fixed` keeps its initial value.
 */
export type Role = "input" | "state" | "both" | "fixed";

export const isPlain = ({ life, type }: Place): boolean =>
  life === "live" && ["bool", "int", "real", "time", "string", "enum"].includes(type.kind);

export const isConstant = (cell: Place): boolean =>
  lineOf(cell).some(({ variable }) => variable?.constant && !variable.section.startsWith("VAR_IN"));

export const isRetained = (cell: Place): boolean =>
  lineOf(cell).some(({ variable }) => variable && (variable.retain || variable.persistent || skipsInit(variable)));

/** The names in the symbol configurations, in lower case, each with whether a client may write it. */
export function publishedIn(objects: readonly ProjectObject[]): Map<string, boolean> {
  const entries = allObjects(compiledObjects(objects)).flatMap(({ published = [] }) => published);
  return new Map(entries.map(({ name, access }) => [name.toLowerCase(), access.toLowerCase().includes("write")]));
}

const isSymbol = ({ name }: { name: string }): boolean => name === "symbol";

/** Who may change each cell between two cycles. */
export class Roles {
  private readonly roles = new Map<Place, Role>();
  private readonly leftToHmi = new Map<Place, boolean>();

  constructor(
    private readonly cycle: Cycle,
    private readonly harness: Harness,
    private readonly published: ReadonlyMap<string, boolean>,
  ) {}

  of(cell: Place): Role {
    const role = this.roles.get(cell) ?? this.find(cell);
    this.roles.set(cell, role);
    return role;
  }

  private find(cell: Place): Role {
    const isWritten = this.cycle.writersOf(cell).length > 0;
    if (!isPlain(cell) || isConstant(cell)) return isWritten ? "state" : "fixed";
    if ([cell, ...this.cycle.overlapsOf(cell)].some((one) => this.isWrittenFromOutside(one)))
      return isWritten ? "both" : "input";
    if (isWritten) return this.isLeftToHmi(cell) ? "both" : "state";
    return this.isOwnOfBlock(cell) ? "fixed" : "input";
  }

  /** The code writes it, but only to clear or to limit what something outside has put there, or in other bits. */
  isLeftToHmi(cell: Place): boolean {
    const isLeft =
      this.leftToHmi.get(cell) ??
      (this.isWithinReach(cell) &&
        !this.isOwnOfBlock(cell) &&
        (isOnlyClearedOrLimited(this.cycle, cell) || hasBitsFromOutside(this.cycle, cell)));
    this.leftToHmi.set(cell, isLeft);
    return isLeft;
  }

  /** A state of a program or a global list in which a value from an HMI would last. Nothing says that one comes. */
  couldBeWrittenByHmi(cell: Place): boolean {
    const isInBlock = lineOf(cell).some(({ variable }) => variable?.drawn || variable?.owner.kind === "function_block");
    return this.isWithinReach(cell) && !isInBlock && this.of(cell) === "state" && !isAlwaysAssigned(this.cycle, cell);
  }

  private isWithinReach(cell: Place): boolean {
    const isOfHarness = lineOf(cell).at(-1)?.variable?.owner === this.harness.step;
    const isWritten = this.cycle.writersOf(cell).length > 0;
    return isWritten && isPlain(cell) && !isOfHarness && this.cycle.directionOf(cell) === undefined;
  }

  /** Whether a symbol configuration or a `symbol` attribute lets a client write it, or only read it. */
  accessTo(cell: Place): "write" | "read" | undefined {
    const accesses = lineOf(cell).map((level) => this.isWritable(level));
    return accesses.includes(true) ? "write" : accesses.includes(false) ? "read" : undefined;
  }

  /** Undefined where the place itself is not published. */
  private isWritable({ key, variable }: Place): boolean | undefined {
    const { published } = this;
    const listed =
      published.size === 0
        ? undefined
        : (published.get(key) ?? (variable && published.get(qualifiedName(variable).toLowerCase())));
    const symbol = variable?.attributes.find(isSymbol) ?? variable?.owner.attributes.find(isSymbol);
    return listed ?? (symbol && symbol.value !== "none" ? symbol.value !== "read" : undefined);
  }

  private isWrittenFromOutside(cell: Place): boolean {
    if (this.cycle.directionOf(cell) === "input" || this.accessTo(cell) === "write") return true;
    if (!this.harness.runsAlone) return false;
    // Code that is left out may write the globals, and the caller sets the inputs.
    const [root, pin] = lineOf(cell).reverse() as [Place, Place?];
    if (root.variable && (root.variable.owner.kind === "list" || this.harness.isOpen(root.variable))) return true;
    return pin?.variable?.section === "VAR_INPUT";
  }

  /** What only its own block would ever write: outputs, tables and settings in its VAR, and the insides of libraries. */
  private isOwnOfBlock(cell: Place): boolean {
    const hasValue = Boolean(this.cycle.initialOf(cell).known);
    return lineOf(cell).some(({ variable }) => {
      if (variable?.drawn) return true;
      if (variable?.owner.kind !== "function_block") return false;
      const isSetting =
        variable.section === "VAR" &&
        variable.type.kind !== "function_block" &&
        (variable.initial !== undefined || hasValue);
      return variable.library !== undefined || variable.section === "VAR_OUTPUT" || isSetting;
    });
  }
}
