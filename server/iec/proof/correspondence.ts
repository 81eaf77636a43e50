import type { Value } from "../semantics/bound.ts";
import { BOOL, typeName } from "../semantics/types.ts";
import { Explorer } from "./explorer.ts";
import { conjunctsOf, type Node } from "./graph.ts";
import { withoutRealArithmetic } from "./reals.ts";
import { type Resources, share, timeLeft, unrolled } from "./solver.ts";
import { type State, type System, systemOf } from "./system.ts";

/** States that start alike and are guessed to stay equal. A class may start with a constant. */
export type Classes = Node[][];

function split(classes: Classes, keyOf: (member: Node, first: Node) => unknown): Classes {
  return classes.flatMap((members) => {
    const [first] = members as [Node];
    const key = keyOf(first, first);
    if (members.every((member) => Object.is(keyOf(member, first), key))) return [members];
    const groups = new Map<unknown, Node[]>();
    for (const member of members) {
      const own = keyOf(member, first);
      const group = Object.is(own, -0) ? "-0" : own;
      groups.set(group, [...(groups.get(group) ?? []), member]);
    }
    return [...groups.values()].filter(({ length }) => length > 1);
  });
}

/** Any states that start alike: the steps of two versions of a sequence, or a branch that the assumptions rule out. */
export function statesThatStartAlike({ states }: System): Classes {
  const byStart = new Map<string, Node[]>();
  for (const [variable, { initial }] of states) {
    const key = `${initial?.id} ${typeName(variable.type)}`;
    if (initial) byStart.set(key, [...(byStart.get(key) ?? [initial]), variable]);
  }
  return [...byStart.values()];
}

/**
 * Finds those of the `guesses` that are always equal. Gives what each state can be replaced by, or nothing if the time
 * runs out.
 */
export async function correspondences(
  system: System,
  guesses: Classes,
  resources: Resources,
): Promise<Map<Node, Node> | undefined> {
  const { graph, states } = system;
  let classes = guesses;
  const variables = [...states.keys()];
  const positions = new Map(variables.map((variable, index) => [variable, index]));
  const visit = (values: (Value | undefined)[]): boolean => {
    const before = classes;
    classes = split(classes, (member) => member.value ?? values[positions.get(member) as number]);
    return classes.length !== before.length || classes.some((members, index) => members !== before[index]);
  };
  const explorer = new Explorer({ ...system, bad: graph.FALSE }, { watched: variables, visit });
  explorer.fromStart(share(resources, 0.3));

  // An input that is assumed to be TRUE or FALSE can be replaced as well.
  const fixed = conjunctsOf(system.assumed).flatMap((part): [Node, Node][] => {
    const input = part.operator === "NOT" ? (part.operands[0] as Node) : part;
    return input.operator === "VARIABLE" && !states.has(input)
      ? [[input, input === part ? graph.TRUE : graph.FALSE]]
      : [];
  });
  while (timeLeft(resources) > 0) {
    const replacements = new Map(
      classes.flatMap(([first, ...others]) => others.map((member): [Node, Node] => [member, first as Node])),
    );
    const guessed = new Map([...replacements, ...fixed]);
    const replaced = graph.substitution((node) => guessed.get(node));
    const nextOf = (node: Node) => (node.value === undefined ? replaced((states.get(node) as State).next) : node);
    const differences = [...replacements]
      .map(([member, first]) => [member, graph.not(graph.same(nextOf(member), nextOf(first)))] as const)
      .filter(([, differs]) => differs !== graph.FALSE);
    if (differences.length === 0) return replacements;

    const flags = differences.map(([member]) => graph.variable(`differs ${member.id}`, BOOL));
    const meanings = differences.map(([, differs], index) => graph.same(flags[index] as Node, differs));
    const exact = systemOf(
      graph,
      () => undefined,
      graph.and(replaced(system.assumed), ...meanings),
      graph.or(...flags),
    );
    const step = withoutRealArithmetic(exact) ?? exact;
    const before = classes;
    const answer = await unrolled(step, "anywhere", resources, (steps) =>
      steps.check(`(and ${steps.at(step.assumed, 0)} ${steps.at(step.bad, 0)})`, resources, (values) => {
        const differs = values(flags.map((flag) => [flag, 0]));
        const leaving = new Set(differences.filter((_, index) => differs[index]).map(([member]) => member));
        const sources = variables.map((variable) => replacements.get(variable) ?? variable);
        const chosen = values(sources.map((source) => [source, 0]));
        classes = split(classes, (member) => leaving.has(member));
        // Whatever follows a state in which all guesses hold also keeps those that will be left in the end.
        explorer.from(
          sources.map((source, index) => source.value ?? chosen[index]),
          resources,
        );
      }),
    );
    if (answer === "unsat") return replacements;
    if (classes === before) break;
  }
  return undefined;
}
