import type { Assignment, Call, Expression, Unknown } from "../semantics/bound.ts";
import { type Pou, qualifiedName, type Variable } from "../semantics/symbols.ts";
import { BOOL, type Type } from "../semantics/types.ts";
import type { Span } from "../syntax/ast.ts";
import {
  compute,
  type Frame,
  fixed,
  type Opaque,
  operation,
  type Place,
  type Read,
  rootPlace,
  type Site,
  select,
  type Term,
  TRUE,
  type Write,
} from "./terms.ts";

/** Where code is being followed. */
export interface Scope {
  frame: Frame;
  guard: Term;
  /** The call, while inside a library's block. */
  site?: Site;
}

/** A variable that code which we cannot follow may change. */
export interface Exposure {
  place: Place;
  site: Site;
  how: "pointer" | "library";
}

const OPERATORS: Record<string, string> = { AND_THEN: "AND", OR_ELSE: "OR" };

/** Turns expressions into terms and places. */
export abstract class Expressions {
  readonly writes: Write[] = [];
  readonly exposures: Exposure[] = [];
  /** What an in-out or reference pin stands for, by the pin's key. */
  protected readonly aliases = new Map<string, Place>();
  /** The counters of the loops that are being unrolled. */
  protected readonly counters = new Map<string, Term>();
  protected task: string | undefined;

  protected abstract call(call: Call, scope: Scope): Term;
  protected abstract assign(assignment: Assignment, scope: Scope): Term;

  protected siteOf({ start, end }: Span, { frame, site }: Scope): Site {
    return site ?? { frame, start, end };
  }

  protected write(target: Place, value: Term, guard: Term, site: Site): void {
    this.writes.push({ order: this.writes.length, target, value, guard, site, task: this.task });
  }

  protected read(place: Place, site?: Site): Read {
    return { kind: "read", type: place.type, place, at: this.writes.length, site };
  }

  /** Evaluates a condition here, whatever is written afterwards. */
  protected held(term: Term, site: Site): Term {
    if (term.kind === "fixed" || term.kind === "opaque") return term;
    const place = rootPlace(`#${this.writes.length}`, term.type, "call");
    this.write(place, term, TRUE, site);
    return this.read(place);
  }

  protected opaque(node: Span & { type?: Type }, scope: Scope, why: string, name?: string): Opaque {
    const text = name ?? scope.frame.body.source.slice(node.start, node.end).replace(/\s+/g, " ").slice(0, 60);
    const site = this.siteOf(node, scope);
    return { kind: "opaque", type: node.type ?? BOOL, name: text, cause: "unknown", why, site };
  }

  protected variable(variable: Variable, frame: Pick<Frame, "id" | "instance">): Place {
    const { owner, section, name, type } = variable;
    const isBlock = owner.kind === "program" || owner.kind === "function_block";
    if (section === "VAR_STAT" && owner.kind !== "program")
      return rootPlace(qualifiedName(variable), type, "hidden", variable);
    if (owner.kind === "list")
      return rootPlace(variable.implicit ? name : qualifiedName(variable), type, "live", variable);
    if (section === "VAR_INST" && frame.instance)
      return { ...select(frame.instance, `.${owner.name}.${name}`, type, variable), life: "hidden" };
    if (section === "VAR_TEMP" || !isBlock) return rootPlace(name, type, "call", variable, `#${frame.id}`);
    if (owner.kind === "function_block" && frame.instance) return select(frame.instance, `.${name}`, type, variable);
    return rootPlace(qualifiedName(variable), type, name.startsWith("__") ? "hidden" : "live", variable);
  }

  /** Undefined for what lies behind a pointer, in a library that we cannot see, or is no variable. */
  place(node: Expression, scope: Scope): Place | undefined {
    const place = this.spelt(node, scope);
    const meant = place?.variable?.section === "VAR_IN_OUT" ? (this.aliases.get(place.key) ?? place) : place;
    if (meant && !scope.site) scope.frame.uses.push({ start: node.start, end: node.end, place: meant });
    return meant;
  }

  private spelt(node: Expression, scope: Scope): Place | undefined {
    switch (node.kind) {
      case "variable":
        return this.variable(node.variable, scope.frame);
      case "self":
        return scope.frame.instance;
      case "address":
        return rootPlace(node.address.text.toUpperCase(), node.type, "live");
      case "member": {
        const target = this.place(node.target, scope);
        return target && select(target, `.${node.variable.name}`, node.type, node.variable);
      }
      case "bits": {
        const target = node.width === 1 ? this.place(node.target, scope) : undefined;
        return target && select(target, `.${node.offset}`, node.type);
      }
      case "index": {
        const target = node.target.type.kind === "array" ? this.place(node.target, scope) : undefined;
        const indexes = node.indexes.map((index) => this.term(index, scope));
        const known = indexes.flatMap((index) => (index.kind === "fixed" ? index.value : []));
        return target && select(target, known.length === indexes.length ? `[${known}]` : indexes, node.type);
      }
      case "deref": {
        const { target } = node;
        if (target.kind === "builtin" && target.args[0]?.kind === "self") return scope.frame.instance;
        return this.aliases.get(this.spelt(target, scope)?.key ?? "");
      }
      default:
        return undefined;
    }
  }

  term(node: Expression, scope: Scope): Term {
    const apply = (operator: string, ...operands: Expression[]): Term => {
      const terms = operands.map((operand) => this.term(operand, scope));
      const term = operation(operator, node.type, ...terms);
      const known = terms.flatMap((one) => (one.kind === "fixed" && !one.name ? one.value : []));
      const value = term.kind === "operation" && known.length === terms.length ? compute(term, known) : undefined;
      return value === undefined ? term : fixed(value, node.type);
    };
    switch (node.kind) {
      case "constant": {
        const isSwitch = node.symbol?.kind === "variable" && node.type.kind === "bool";
        const name = isSwitch && node.symbol ? qualifiedName(node.symbol) : undefined;
        return { kind: "fixed", type: node.type, value: node.value, name };
      }
      case "convert":
        if (node.type.kind === "interface") this.expose(node.operand, scope, "pointer");
        return node.type.kind === "bool" && node.operand.type.kind === "bool"
          ? this.term(node.operand, scope)
          : apply("CONVERT", node.operand);
      case "unary":
        if (node.operator === "NOT") return apply("NOT", node.operand);
        return operation(
          "-",
          node.type,
          fixed(node.type.kind === "real" ? 0 : 0n, node.type),
          this.term(node.operand, scope),
        );
      case "binary":
        return apply(OPERATORS[node.operator] ?? node.operator, node.left, node.right);
      case "builtin":
        if (node.name === "ADR" && node.args[0]) this.expose(node.args[0], scope, "pointer");
        if (/^(L?TIME|ADR|__.*)$/.test(node.name)) return this.opaque(node, scope, "cannot be read from outside");
        return apply(node.name, ...node.args);
      case "call":
        return this.call(node, scope);
      case "assign":
        return this.assign(node, scope);
      case "property": {
        const callee: Pou | undefined = node.property.get;
        if (!callee) return this.opaque(node, scope, "is a property whose code is not visible");
        return this.call({ ...node, kind: "call", callee, args: [] }, scope);
      }
      case "unknown":
        return this.unseen(node, scope);
      default: {
        const place = this.place(node, scope);
        if (place) return this.counters.get(place.key) ?? this.read(place, this.siteOf(node, scope));
        return this.opaque(node, scope, "is reached through a pointer, a reference or a partial access");
      }
    }
  }

  protected expose(node: Expression, scope: Scope, how: Exposure["how"]): void {
    const place = this.place(node, scope);
    if (place) this.exposures.push({ place, site: this.siteOf(node, scope), how });
  }

  /** Of a library's pins we know only how the call spells them. */
  private unseen(node: Unknown, scope: Scope): Term {
    const result = this.opaque(node, scope, "comes from a library or other code that is not visible");
    result.name = result.name.replace(/^\S+ := (?=\S+\()/, "").replace(/(?<=\w)\s*\(.*/, "");
    const { source } = scope.frame.body;
    for (const operand of node.operands) {
      const isOutput = /=>\s*$/.test(source.slice(Math.max(0, operand.start - 40), operand.start));
      const place = this.place(operand, scope);
      if (!place) this.term(operand, scope);
      else if (!isOutput) this.expose(operand, scope, "library");
      else {
        const output = { ...result, type: place.type, why: "is a library's block, whose code is not visible" };
        this.write(place, output, scope.guard, this.siteOf(operand, scope));
      }
    }
    return result;
  }
}
