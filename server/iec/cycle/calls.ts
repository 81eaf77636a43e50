import { sameName } from "../../common/names.ts";
import type { Argument, Call, Expression, PropertyUse } from "../semantics/bound.ts";
import { isOpenArray } from "../semantics/layout.ts";
import { isOpaque } from "../semantics/reliance.ts";
import {
  type Block,
  findMember,
  handlesText,
  isPin,
  type Pou,
  type Property,
  qualifiedName,
  type Routine,
  type Variable,
} from "../semantics/symbols.ts";
import { isBlock, type Type } from "../semantics/types.ts";
import { callVariables, pinsOf } from "../sim/routines.ts";
import { hasEffects } from "../sim/tree.ts";
import type { Span } from "../syntax/ast.ts";
import { assignTo, inRange, type Operand, operandOf, put, termOf } from "./expressions.ts";
import { initialise } from "./initial.ts";
import { at, type Location, locate, narrowed, pointedAt, referenceTo, regionOf, vaguely } from "./locations.ts";
import { activationOf, type Lowering } from "./lowering.ts";
import { OutOfTime } from "./out-of-time.ts";
import { isCell, type Place, rootPlace, storedType } from "./places.ts";
import { runBody } from "./statements.ts";
import { converted, type Frame, type Inexact, type Term, TRUE } from "./terms.ts";
import { callUnseen } from "./unseen.ts";

const DEEPEST_RECURSION = 12;

type Given = ReadonlyMap<Variable, Operand>;

function passed(code: Lowering, { kind, pin, value }: Argument & { value: Expression }): Operand {
  if (kind === "input" && !isOpenArray(pin.type)) return inRange(code, operandOf(code, value), pin.type, value);
  return referenceTo(code, value, { kind: "reference", target: value.type });
}

/** Runs `work` for each instance that the expression may stand for. */
function forEachInstance(
  code: Lowering,
  instance: Expression | undefined,
  owner: Pou | undefined,
  work: (self?: Place) => Location,
): Location {
  if (!instance) return work(owner?.kind === "program" ? code.places.program(owner as Block) : undefined);
  const location =
    instance.type.kind === "interface"
      ? pointedAt(code, termOf(code, instance), instance.type, instance)
      : locate(code, instance);
  return location.flatMap(({ when, place, vague }) => {
    if (place)
      return narrowed(
        code.when(when, () => work(place)),
        when,
      );
    code.stop("not_modelled", when, instance, `It is not known which instance is called through ${vague.name}.`);
    return [{ when, vague }];
  });
}

export function methodOf(block: Block, name: string): Routine | undefined {
  const member = findMember(block, name);
  return member?.kind === "variable" || member?.kind === "property" ? undefined : member;
}

/** Gives where the result is. */
export function call(code: Lowering, expression: Call): Location {
  const { callee, instance, args, virtual } = expression;
  return forEachInstance(code, instance, "interfaces" in callee ? callee : callee.owner, (self) => {
    const actual = virtual && self && isBlock(self.type) ? self.type : undefined;
    const chosen = "interfaces" in callee ? (actual ?? callee) : ((actual && methodOf(actual, callee.name)) ?? callee);
    if (!("interfaces" in chosen) && chosen.kind !== "action") return callRoutine(code, chosen, self, args, expression);
    // A block's body and its actions find their pins in the instance.
    const block = self ?? (code.activation.frame.instance as Place);
    const given = new Map<Variable, Operand>();
    for (const argument of args) {
      if (argument.kind === "output") continue;
      const [pin, value] = [code.places.member(block, argument.pin), passed(code, argument)];
      given.set(argument.pin, value);
      put(code, at(pin), value, pin.type, argument.value);
    }
    enter(code, chosen, block, given, expression);
    for (const argument of args)
      if (argument.kind === "output") collect(code, code.places.member(block, argument.pin), argument.target);
    return [];
  });
}

function collect(code: Lowering, pin: Place, target: Expression): void {
  if (!isCell(pin.type)) assignTo(code, target, at(pin), target);
  else if (target.type.kind === "unknown" || pin.type.kind === "unknown")
    assignTo(code, target, code.read(pin, target), target);
  else assignTo(code, target, converted(code.read(pin, target), target.type), target);
}

export function callRoutine(
  code: Lowering,
  callee: Routine,
  self: Place | undefined,
  args: Argument[],
  span: Span,
): Location {
  const given = new Map<Variable, Operand>();
  const outputs = new Map<Variable, Expression>();
  const pins = pinsOf(callee);
  const lastEffect = args.findLastIndex((argument) => argument.kind !== "output" && hasEffects(argument.value));
  for (const [position, argument] of args.entries()) {
    // By name, since an overriding method has pins of its own.
    const pin = pins.find(({ name }) => sameName(argument.pin.name, name));
    if (!pin) continue;
    if (argument.kind === "output") outputs.set(pin, argument.target);
    else {
      const value = passed(code, argument);
      // A later argument may change the struct or array.
      const copy =
        Array.isArray(value) && position < lastEffect ? at(rootPlace(pin.name, pin.type, "call")) : undefined;
      if (copy) put(code, copy, value, pin.type, span);
      given.set(pin, copy ?? value);
    }
  }
  const locals = enter(code, callee, self, given, span);
  for (const [pin, target] of outputs) collect(code, locals.get(pin) as Place, target);
  return callee.result ? at(locals.get(callee.result) as Place) : [];
}

export function access(
  code: Lowering,
  property: Property,
  self: Place | undefined,
  virtual: boolean,
  span: Span,
  value?: Operand,
): Location {
  const kind = value === undefined ? "get" : "set";
  const pick = (block: Block | undefined): Routine | undefined => {
    const member = block?.members.get(property.name.toLowerCase());
    return (member?.kind === "property" && member[kind]) || (block && pick(block.base));
  };
  const accessor = (virtual && self && isBlock(self.type) && pick(self.type)) || property[kind];
  if (!accessor?.result) {
    code.stop("not_modelled", TRUE, span, `${qualifiedName(property)} has no ${kind === "get" ? "Get" : "Set"}.`);
    return [vaguely("unsupported", property.name, [], [])];
  }
  const given = new Map(value === undefined ? [] : [[accessor.result, value]]);
  return at(enter(code, accessor, self, given, span).get(accessor.result) as Place);
}

export function accessProperty(code: Lowering, use: PropertyUse, value?: Operand): Location {
  const { property, instance, virtual } = use;
  const owner = property.owner.kind === "list" ? undefined : property.owner;
  return forEachInstance(code, instance, owner, (self) => access(code, property, self, virtual, use, value));
}

/** Why the code of a POU is not followed, if it is not. */
function hiddenBy(code: Lowering, pou: Pou): Inexact | undefined {
  if (!code.setting.application.body(pou)) return "unseen_code";
  if (handlesText(pou)) return "string";
  return pou.library !== undefined && (isOpaque(pou) || !code.setting.trusts(pou)) ? "unconfirmed_model" : undefined;
}

/** Lays one call out, and gives the variables of the call. A block's inputs are already stored. */
export function enter(
  code: Lowering,
  pou: Pou,
  self: Place | undefined,
  given: Given,
  span: Span,
): Map<Variable, Place> {
  const { activation: caller, guard, task } = code;
  const { deadline } = code.setting;
  if (deadline !== undefined && performance.now() > deadline) throw new OutOfTime();
  const body = code.setting.application.body(pou);
  const site = code.siteOf(span);
  const instance = self ?? ("owner" in pou && pou.owner?.kind === "function_block" ? caller.frame.instance : undefined);
  const activation = activationOf({ body: body ?? { pou, source: "" }, instance, caller: site, uses: [] });
  const variables = callVariables(pou);
  for (const variable of variables) {
    const local = rootPlace(
      `${instance?.name ?? ""}${instance ? "." : ""}${isBlock(pou as Type) ? "" : `${pou.name}.`}${variable.name}`,
      storedType(variable),
      "call",
      variable,
    );
    activation.locals.set(variable, local);
    const value = given.get(variable);
    if (value) put(code, at(local), value, local.type, span);
  }
  const record = {
    callee: pou,
    instance,
    guard,
    site,
    task,
    from: code.writes.length,
    to: 0,
    aliases: aliasesOf(code, given),
  };
  code.calls.push(record);
  const cause = hiddenBy(code, pou);
  const obstacle = obstacleTo(code, pou, caller.frame);
  const reads = self && code.setting.seals?.(self);
  if (obstacle) code.stop("not_modelled", TRUE, span, obstacle);
  else if (self && reads) enterSealed(code, pou, self, reads, activation.locals, given, span);
  else if (cause) enterUnseen(code, cause, pou, instance, activation.locals, given, span);
  else if (body && (guard.known !== false || !pou.library)) {
    code.activation = activation;
    for (const local of activation.locals.values()) code.running.add(local);
    if (body.problem)
      code.stop(
        "not_modelled",
        TRUE,
        { start: body.problem.start, end: body.problem.start },
        `${qualifiedName(pou)} cannot run: ${body.problem.message}`,
      );
    for (const variable of variables)
      if (!given.has(variable)) initialise(code, activation.locals.get(variable) as Place, variable);
    runBody(code, body.statements);
    for (const local of activation.locals.values()) code.running.delete(local);
    code.activation = caller;
    code.guard = guard;
  }
  record.to = code.writes.length;
  return activation.locals;
}

function obstacleTo(code: Lowering, pou: Pou, caller: Frame): string | undefined {
  if (code.work > code.setting.mostWork) return "The application does too much in one cycle to be followed.";
  let depth = 0;
  for (let frame: Frame | undefined = caller; frame; frame = frame.caller?.frame) if (frame.body.pou === pou) depth++;
  const isDead = depth > 0 && code.guard.known === false;
  return isDead || depth >= DEEPEST_RECURSION
    ? `${qualifiedName(pou)} calls itself more than ${DEEPEST_RECURSION} deep.`
    : undefined;
}

function aliasesOf(code: Lowering, given: Given): Map<Variable, Place> {
  const aliases = new Map<Variable, Place>();
  for (const [pin, value] of given) {
    if (Array.isArray(value) || value.type.kind !== "reference" || typeof value.known !== "bigint") continue;
    const { target } = value.type;
    const place = code.setting.pointers
      .placesAt(value.known)
      .find((one) => one.starts && one.place.type === target)?.place;
    if (place) aliases.set(pin, place);
  }
  return aliases;
}

/**
 * What tells two calls apart beside their values. Two libraries may use one name, all accessors are called Get or Set,
 * and an input that is left out has its default, which need not be the zero that its place holds.
 */
function formOf(pou: Pou, locals: Map<Variable, Place>, given: Given): string {
  const omitted = [...locals.keys()].filter((pin) => pin.section === "VAR_INPUT" && !given.has(pin));
  const property = pou.kind === "accessor" ? pou.result?.name : "";
  return `${pou.library ?? ""} ${qualifiedName(pou)} ${property} ${omitted.map(({ name }) => name)}`.toLowerCase();
}

/** The call adds all that it is given to the instance's record. Its results are unknown, and it writes nothing else. */
function enterSealed(
  code: Lowering,
  pou: Pou,
  self: Place,
  reads: readonly Expression[],
  locals: Map<Variable, Place>,
  given: Given,
  span: Span,
): void {
  const { places } = code;
  const state = places.unseenState(self);
  code.sealed.set(self, state);
  const pins = places.partsOf(self).filter(({ variable }) => variable && isPin(variable));
  const passed = [...locals].flatMap(([variable, local]) => (given.has(variable) ? local : []));
  const known = new Set([...pins, ...passed, ...reads.flatMap((read) => regionOf(locate(code, read)))]);
  const values = [...known].flatMap((place) => places.cellsOf(place)).map((cell) => code.read(cell, span));
  const outputs = [...pins, ...locals.values()].filter(({ variable }) =>
    ["VAR_OUTPUT", "RESULT"].includes(variable?.section as string),
  );
  const form = formOf(pou, locals, given);
  callUnseen(code, { cause: "sealed", name: self.name, form, state, values, lent: [], outputs }, span);
}

/** Of a library's POU we know the pins: it reads its inputs, and may write its outputs and what its in-outs refer to. */
function enterUnseen(
  code: Lowering,
  cause: Inexact,
  pou: Pou,
  self: Place | undefined,
  locals: Map<Variable, Place>,
  given: Given,
  span: Span,
): void {
  const isInput = ({ variable }: Place) => variable?.section === "VAR_INPUT" || variable?.section === "VAR_IN_OUT";
  const isSetter = pou.kind === "accessor" && pinsOf(pou).length > 0;
  // The part of an instance that the project's own code adds is out of the library's reach.
  const own = self ? code.places.partsOf(self).filter(({ variable }) => variable?.library !== undefined) : [];
  const pins = [...own, ...locals.values()];
  const inputs = pins.filter((pin) => isInput(pin) || (isSetter && pin.life === "call"));
  const values: Term[] = inputs.flatMap((pin) => code.places.cellsOf(pin)).map((cell) => code.read(cell, span));
  const [name, form] = [qualifiedName(pou), formOf(pou, locals, given)];
  const state = cause === "string" ? undefined : code.places.unseenState(self ?? name);
  const outputs = pins.filter((pin) => !inputs.includes(pin) && !pin.variable?.constant);
  callUnseen(code, { cause, name, form, state, isInstance: self !== undefined, values, lent: [], outputs }, span);
}
