/** Far above real code, and low enough that every walk over a tree fits on the stack. */
export const LIMITS = {
  /** Characters in one declaration or implementation. */
  characters: 16_000_000,
  /** Brackets, blocks and types inside each other. */
  nesting: 100,
  /** Operators and selectors on the longest path through one expression. */
  chain: 1000,
  /** Syntax errors in one text, after which the rest is not read. */
  errors: 50,
};
