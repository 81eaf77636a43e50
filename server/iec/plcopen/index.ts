export { readPlcopen } from "./read.ts";
export { type WriteOptions, writePlcopen } from "./write.ts";
