/** Ends a layout that has passed its deadline. */
export class OutOfTime extends Error {
  constructor() {
    super("The time ran out before all the code of one cycle had been followed. Raise timeout_s.");
  }
}
