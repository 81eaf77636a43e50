import { z } from "zod";
import type { Link } from "../iec/explain/index.ts";
import { appArgument, forcedLines } from "./online.ts";
import { defineTool } from "./tool.ts";
import { variableName } from "./variables.ts";

const MOST_CAUSES = 12;
const MOST_LINKS = 80;
const MEMORIES = { latch: "a latch, which stays until it is released", state: "a state, which waits for a transition" };

const stated = ({ name, value }: Link): string => (value === undefined ? name : `${name} = ${value}`);
const rootText = (root: Link): string =>
  `${stated(root)}: ${root.cause === "unknown" ? "cannot know; " : ""}${root.remark}`;

function linkLine(link: Link): string {
  const { depth, cause, at, testedAt, remark } = link;
  const details = [testedAt && `used at ${testedAt}`, !cause && at, !cause && remark].filter(Boolean);
  return `${"  ".repeat(Math.min(depth, 12))}${stated(link)}${details.length > 0 ? `  (${details.join("; ")})` : ""}`;
}

function cut(lines: string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines;
}

export const explain = defineTool({
  name: "explain",
  effect: "read",
  description:
    "Tell why a variable has its value on the running controller, e.g. why a motor will not start. Follows ST, ladder and FBD back to the roots (inputs, forces, timers, latches, states), leaves out what is satisfied, and draws the deciding rung. Needs login.",
  input: z.strictObject({
    name: variableName.describe("Full or unique short name"),
    expected: z
      .union([z.string().trim().min(1).max(500), z.number(), z.boolean()])
      .optional()
      .describe("The value it should have. Default: any other"),
    app: appArgument,
  }),
  positional: "name",
  examples: [{ name: "GVL_IO.xConveyorMotor" }, { name: "GVL.eConveyor", expected: "Running" }],
  async run({ name, expected, app }, context) {
    const [{ runningCode }, core] = await Promise.all([import("./running-code.ts"), import("../iec/explain/index.ts")]);
    const { state, project, application, note } = await runningCode(context, app, "all");
    const halted = state.exception
      ? "halted by an exception, so no code runs; run_state tells more"
      : state.state?.toLowerCase() === "run"
        ? undefined
        : "the controller is stopped, so no code runs";
    const question = { name, expected: expected?.toString(), forced: state.forced, halted };
    const read = async (names: string[]) => (await context.ide.call("online.read", { app: state.app, names })).values;
    const { rungs, ...explanation } = await core.explain(project, application, question, read);
    const bodies = rungs.map((rung) => ({ ...rung, name: rung.body, networks: [rung.network] }));
    const pictures =
      bodies.length > 0
        ? await (await import("./ladder-pictures.ts")).storePictures(
            context.home,
            bodies,
            undefined,
            ({ values, deciding }) => ({
              values,
              highlight: ({ kind, start, end }) =>
                kind !== "rung" && kind !== "parallel" && deciding.some((at) => at >= start && at < end),
            }),
          )
        : undefined;
    return { ...explanation, source: note, forced: state.forced ?? [], pictures: pictures?.files ?? [] };
  },
  images: ({ pictures }) => pictures.map(({ png }) => png),
  render({ name, value, causes, chain, alternatives, doubts, source, forced, pictures }) {
    const roots = causes.map((root) => `${rootText(root)}${root.comment ? ` // ${root.comment}` : ""}`);
    const answer =
      causes.length === 0
        ? [`${name} = ${value}, as expected.`]
        : chain.length === 1 && causes[0]?.name === name
          ? roots
          : causes.length === 1
            ? [`${name} = ${value} because of ${roots[0]}`]
            : [
                `${name} = ${value} because of all of these:`,
                ...cut(
                  roots.map((root) => `- ${root}`),
                  MOST_CAUSES,
                ),
              ];
    return [
      ...answer,
      ...chain.flatMap((link) => (link.memory ? `${stated(link)} is ${MEMORIES[link.memory]}.` : [])).slice(0, 3),
      ...(source ? [source] : []),
      ...(chain.length > 1 ? ["", ...cut(chain.map(linkLine), MOST_LINKS), ""] : []),
      ...alternatives.map((way) => `It would also change with ${cut(way.map(rootText), 4).join(", and with ")}`),
      ...cut(
        doubts.map((doubt) => `Note: ${doubt}`),
        6,
      ),
      ...pictures.map(
        ({ body, networks, png }) => `Power flow in ${body} network ${networks[0]}, the cause marked: ${png}`,
      ),
      ...forcedLines(forced),
    ]
      .join("\n")
      .trimEnd();
  },
});
