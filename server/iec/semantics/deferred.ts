import type { Span } from "../syntax/ast.ts";
import type { Scope } from "./scope.ts";

const MAX_DEPTH = 100;
let depth = 0;

/** Meanwhile, asking for another part that the definition does not name could look like a circle. */
export const isWorkingOutPart = (): boolean => depth > 0;

/**
 * Declarations refer to each other in any order, so their parts are worked out when first asked for.
 * Asking for a part while it is being worked out is a circular definition.
 */
export class Deferred<T> {
  private running = false;

  constructor(
    private scope: Scope | undefined,
    private readonly at: Span,
    /** Stands in for the result of a circular definition. */
    private value: T,
    private compute: ((scope: Scope) => T) | undefined,
  ) {}

  get(): T {
    const { scope, compute } = this;
    if (!scope || !compute) return this.value;
    if (this.running) {
      scope.error(this.at, "circular_definition", `'${scope.textOf(this.at)}' is defined in terms of itself.`);
    } else if (depth >= MAX_DEPTH) {
      scope.error(this.at, "limit", `More than ${MAX_DEPTH} definitions rest on each other here.`);
    } else {
      this.running = true;
      depth++;
      try {
        this.value = compute(scope);
      } finally {
        depth--;
      }
      // Letting go keeps an old analysis from living on through its symbols.
      this.scope = this.compute = undefined;
    }
    return this.value;
  }
}

/** Work that has to wait until every top-level name is known. */
export type Later = (() => unknown)[];

/** Makes `target[key]` deferred, and has `later` settle it as a plain property. */
export function defer<O extends object, K extends keyof O>(
  later: Later,
  target: O,
  key: K,
  scope: Scope,
  at: Span,
  compute: (scope: Scope) => O[K],
): void {
  const deferred = new Deferred(scope, at, target[key], compute);
  Object.defineProperty(target, key, { get: () => deferred.get(), configurable: true, enumerable: true });
  later.push(() => Object.defineProperty(target, key, { value: deferred.get(), writable: true }));
}
