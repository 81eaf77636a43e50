export { lowerBody } from "../diagram/body.ts";
export { logicDifference } from "../diagram/compare.ts";
export { renameInDrawing } from "../diagram/rename.ts";
export { drawingText } from "../diagram/text.ts";
export { Callees } from "./callees.ts";
export type { Callee, FindCallee } from "./model.ts";
export { isLadderText } from "./notation.ts";
export { redraw } from "./redraw.ts";
export { readLadder } from "./resolve.ts";
