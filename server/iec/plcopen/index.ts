export { readPlcopen } from "./read.ts";
