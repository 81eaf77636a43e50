import { Failure } from "../common/failure.ts";
import { nearNames } from "../common/names.ts";
import { didYouMean } from "../common/wording.ts";
import { tools } from "./index.ts";
import type { Tool } from "./tool.ts";

export { parseArguments } from "./arguments.ts";

export function findTool(name: string): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const near = nearNames(
    name,
    tools.map((candidate) => candidate.name),
  );
  throw new Failure("unknown_tool", `There is no tool ${name}.`, didYouMean(near) ?? "");
}
