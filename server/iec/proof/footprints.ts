// Which function blocks two versions share unchanged, and of those, which keep to their own instance.
import { isAddress, storedType } from "../cycle/index.ts";
import type { Application } from "../semantics/analysis.ts";
import type { Body, Call, Expression, PropertyUse } from "../semantics/bound.ts";
import { implicitChecksIn } from "../semantics/implicit-checks.ts";
import { elementCount } from "../semantics/layout.ts";
import { isOpaque, unconfirmedIn } from "../semantics/reliance.ts";
import {
  type Block,
  handlesText,
  hasAttribute,
  holding,
  isPartlyUnknown,
  isPin,
  type Pou,
  routinesIn,
  type Struct,
  type Variable,
} from "../semantics/symbols.ts";
import { innermostElement, type Type } from "../semantics/types.ts";
import { type BoundNode, walkBound } from "../semantics/walk.ts";
import { findNode } from "../sim/tree.ts";

/** What the code of one POU does, without what it calls. */
interface Conduct {
  /** In nodes of its tree. */
  size: number;
  /** It writes nothing but its own variables and its pins, and calls only functions and its own instances. */
  keepsToItself: boolean;
  /** The parts of global lists and programs that it reads. */
  reads: Expression[];
  writes: Set<Variable>;
  functions: Set<Pou>;
}

export const isStatic = ({ owner, section }: Variable): boolean =>
  section === "VAR_STAT" || owner.kind === "list" || owner.kind === "program";

/** The steps that lead to a variable or to a part of one, from the outermost. */
function pathOf(expression: Expression): Expression[] {
  const path = [expression];
  for (let step = expression; step.kind === "member" || step.kind === "index" || step.kind === "bits"; ) {
    step = step.target;
    path.unshift(step);
  }
  return path;
}

const isFixedStep = (step: Expression): boolean =>
  step.kind === "index" ? step.indexes.every(({ kind }) => kind === "constant") : step.kind !== "bits";

class ConductReader implements Conduct {
  size = 1;
  keepsToItself = true;
  readonly reads: Expression[] = [];
  readonly writes = new Set<Variable>();
  readonly functions = new Set<Pou>();

  readonly visit = (node: BoundNode): boolean => {
    this.size++;
    if ("type" in node && (isAddress(node.type) || node.type.kind === "unknown")) this.keepsToItself = false;
    switch (node.kind) {
      case "variable":
        if (isStatic(node.variable)) this.reads.push(node);
        break;
      case "member":
      case "index":
        return !this.readsStatic(node);
      case "assign":
        this.write(node.target);
        break;
      case "for":
        this.write(node.counter);
        break;
      case "call":
        this.call(node);
        break;
      case "property":
        this.use(node);
        break;
      case "builtin":
        if (/^(__|TEST_AND_SET)/.test(node.name)) this.keepsToItself = false;
        break;
      case "deref":
      case "address":
      case "unknown":
        this.keepsToItself = false;
    }
    return true;
  };

  /** Notes the smallest whole that holds whatever the indexes may pick. */
  private readsStatic(expression: Expression): boolean {
    const path = pathOf(expression);
    const [root] = path;
    if (root?.kind !== "variable" || !isStatic(root.variable)) return false;
    for (const step of path) {
      if (isAddress(step.type) || ("variable" in step && step.variable.section === "VAR_IN_OUT"))
        this.keepsToItself = false;
      if (step.kind === "member" && step.variable.section === "VAR_STAT") this.keepsToItself = false;
      if (step.kind === "index") walkBound(step.indexes, this.visit);
    }
    const open = path.findIndex((step) => !isFixedStep(step));
    this.reads.push(path[open - 1] ?? expression);
    return true;
  }

  private write(target: Expression): void {
    const [root, next] = pathOf(target);
    const named = root?.kind === "self" ? next : root;
    if (named && "variable" in named && !isStatic(named.variable)) this.writes.add(named.variable);
    // The visit of the property itself looks at whose it is.
    else if (target.kind !== "property") this.keepsToItself = false;
  }

  private call(call: Call): void {
    const { callee, instance, args } = call;
    if (callee.kind === "function") this.functions.add(callee);
    else this.use(call);
    for (const argument of args) {
      if (argument.kind === "output") this.write(argument.target);
      else if (argument.kind === "reference" && argument.value.kind !== "constant") this.write(argument.value);
      if (argument.kind !== "output" && instance?.kind === "self") this.writes.add(argument.pin);
    }
  }

  /** Without an instance it belongs to a program or a list. */
  private use({ instance }: Call | PropertyUse): void {
    if (!instance) this.keepsToItself = false;
    else if (instance.kind !== "self") this.write(instance);
  }
}

const conducts = new WeakMap<Body, Conduct>();

function conductOf(body: Body): Conduct {
  const known = conducts.get(body);
  if (known) return known;
  const reader = new ConductReader();
  walkBound(body.statements, reader.visit);
  conducts.set(body, reader);
  return reader;
}

const isComputed = ({ kind }: { kind: string }): boolean => ["variable", "call", "property"].includes(kind);

export const hasComputedStart = ({ initial, initArguments }: Variable): boolean =>
  Boolean(findNode(initial, isComputed) || findNode(initArguments, isComputed));

function isPlainStorage(variable: Variable): boolean {
  const type = innermostElement(variable.type);
  if (isAddress(type) || type.kind === "unknown" || type.kind === "any") return false;
  return variable.section !== "VAR_STAT" && !variable.address && !hasComputedStart(variable);
}

/** It has to be one symbol in both versions, which it is if one was analysed with the other as its predecessor. */
function isUnchanged(pou: Pou, old: Application, fresh: Application): boolean {
  const [before, after] = [old.body(pou), fresh.body(pou)];
  // Each version binds the code of a library for itself.
  return before !== undefined && after !== undefined && (before === after || pou.library !== undefined);
}

export class Footprints {
  private readonly reads = new Map<Block, Expression[] | undefined>();
  private readonly sizes = new Map<Type, number>();
  private readonly checks: Pou[];
  private readonly holdsInstance = holding(({ kind }) => kind === "function_block");

  constructor(
    private readonly old: Application,
    readonly fresh: Application,
  ) {
    this.checks = [old, fresh].flatMap(implicitChecksIn);
  }

  /**
   * What the block reads of global lists and programs, if all its code is unchanged and it acts on nothing but its
   * instance. Its calls then depend only on these, on its pins, and on its earlier calls.
   */
  readsOf(block: Block): Expression[] | undefined {
    if (!this.reads.has(block)) this.reads.set(block, this.findReads(block));
    return this.reads.get(block);
  }

  /** A measure of what it costs to lay out all instances in a variable of the type, if each is called once. */
  sizeOf(type: Type): number {
    if (type.kind === "array") return type.bounds === "fixed" ? elementCount(type) * this.sizeOf(type.element) : 0;
    if (!("variables" in type)) return 0;
    if (!this.sizes.has(type)) {
      // A type that contains itself is a compile error.
      this.sizes.set(type, 0);
      const bodies =
        "interfaces" in type ? [type, ...routinesIn(type)].flatMap((pou) => this.fresh.body(pou) ?? []) : [];
      const parts = [
        ...bodies.map((body) => conductOf(body).size),
        ...type.variables.map((one) => (one.section === "VAR_IN_OUT" ? 0 : this.sizeOf(one.type))),
        type.base ? this.sizeOf(type.base) : 0,
      ];
      this.sizes.set(
        type,
        parts.reduce((sum, size) => sum + size),
      );
    }
    return this.sizes.get(type) as number;
  }

  private findReads(block: Block): Expression[] | undefined {
    const pins: Variable[] = [];
    for (let level: Block | undefined = block; level; level = level.base)
      pins.push(...[level, ...routinesIn(level)].flatMap(({ variables }) => variables.filter(isPin)));
    const reads = new Map<Variable | Expression, Expression>();
    const parts = new Set<Pou | Struct>([block, ...this.checks]);
    for (const part of parts) {
      if ("interfaces" in part || part.kind === "struct" || part.kind === "union") {
        if (isPartlyUnknown(part)) return undefined;
        if (part.base) parts.add(part.base);
      }
      if (!part.variables.every(isPlainStorage)) return undefined;
      for (const type of part.variables.map((variable) => innermostElement(variable.type)))
        if ("variables" in type) parts.add(type);
      if (!("modifiers" in part)) continue;
      const conduct = this.trustedConductOf(part);
      // A block that clears one of its inputs shows that an HMI sets it, which only its code can tell.
      const writesInput = (pin: Variable) =>
        pin.owner.kind === "function_block" && pin.section === "VAR_INPUT" && conduct?.writes.has(pin);
      if (!conduct || pins.some(writesInput)) return undefined;
      for (const read of conduct.reads) reads.set(read.kind === "variable" ? read.variable : read, read);
      for (const pou of [...conduct.functions, ...("interfaces" in part ? routinesIn(part) : [])]) parts.add(pou);
    }
    return pins.some((pin) => isAddress(storedType(pin)) || this.holdsInstance(pin.type))
      ? undefined
      : [...reads.values()];
  }

  private trustedConductOf(pou: Pou): Conduct | undefined {
    if (!isUnchanged(pou, this.old, this.fresh) || hasAttribute(pou, "external_name")) return undefined;
    if (handlesText(pou)) return new ConductReader();
    const body = this.fresh.body(pou) as Body;
    if (body.problem || isOpaque(pou) || unconfirmedIn(pou).length > 0) return undefined;
    const conduct = conductOf(body);
    return conduct.keepsToItself ? conduct : undefined;
  }
}
