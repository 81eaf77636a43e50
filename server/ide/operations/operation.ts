/** One row of the table of bridge operations. Its effect is declared, and enforced, in the bridge. */
export interface Operation<Args, Result> {
  args: Args;
  result: Result;
}

export type NoArgs = Record<string, never>;
