import { loadSource } from "../../server/iec/load.ts";
import { allObjects } from "../../server/iec/model.ts";
import { compileMachine } from "../../server/iec/sim/index.ts";

export const program = (variables, body) => `PROGRAM P\nVAR\n${variables}\nEND_VAR\n${body}\nEND_PROGRAM\n`;

/** The program P on the simulator. `set` and `get` take its local names. */
export function simulate(variables, body, { language, files }: any = {}) {
  const { project } = loadSource({ name: "test", files: { "P.st": program(variables, ""), ...files } });
  const pou = allObjects(project.objects).find(({ name }) => name === "P")!;
  Object.assign(pou, { language: language ?? "ld", implementation: body });
  const machine = compileMachine(project);
  if (machine.obstacles.length > 0) throw new Error(`${JSON.stringify(machine.obstacles)}\n${body}`);
  const handles = {};
  const handle = (name) => {
    handles[name] ??= machine.variable(`P.${name}`);
    return handles[name];
  };
  const get = (name) => handle(name).get();
  const scan = (values = {}) => {
    for (const [name, value] of Object.entries<any>(values)) handle(name).set(value);
    machine.advance(10);
  };
  return { machine, get, scan };
}

// Drawings by hand. A source is an id, or `id.pin`.

const POSITION = '<position x="0" y="0" />';
const xhtml = (text) => `<xhtml xmlns="http://www.w3.org/1999/xhtml">${text}</xhtml>`;
export const vendor = (name, content) =>
  `<addData><data name="http://www.3s-software.com/plcopenxml/${name}" handleUnknown="implementation">${content}</data></addData>`;

export function from(sources) {
  const connections = [sources].flat().map((source) => {
    const [id, pin] = String(source).split(".");
    return `<connection refLocalId="${id}"${pin === undefined ? "" : ` formalParameter="${pin}"`} />`;
  });
  return `<connectionPointIn>${connections.join("")}</connectionPointIn>`;
}

export const node = (tag, id, attributes, content = "") =>
  `<${tag} localId="${id}" ${attributes}>${POSITION}${content}</${tag}>`;
export const contact = (id, sources, name, marks = "") =>
  node("contact", id, marks, `${from(sources)}<variable>${name}</variable>`);
export const coil = (id, sources, name, marks = "") =>
  node("coil", id, marks, `${from(sources)}<variable>${name}</variable>`);
export const read = (id, text, marks = "") => node("inVariable", id, marks, `<expression>${text}</expression>`);
export const write = (id, sources, name, marks = "") =>
  node("outVariable", id, marks, `${from(sources)}<expression>${name}</expression>`);

/** `name` is `TYPE` or `instance:TYPE`. An input is `[pin, sources, marks]`, and an output `pin` or `pin=variable`. */
export function block(id, name, inputs, outputs, extra = "") {
  const [type, instance] = name.split(":").reverse();
  const input = ([pin, sources, marks = ""]) =>
    `<variable formalParameter="${pin}" ${marks}>${from(sources)}</variable>`;
  const output = ([pin, target = ""]) =>
    `<variable formalParameter="${pin}"><connectionPointOut><expression>${target}</expression></connectionPointOut></variable>`;
  const pins = `<inputVariables>${inputs.map(input).join("")}</inputVariables><inOutVariables /><outputVariables>${outputs.map((pin) => output(pin.split("="))).join("")}</outputVariables>`;
  return node("block", id, `typeName="${type}"${instance ? ` instanceName="${instance}"` : ""}`, pins + extra);
}

export function ladder(...networks) {
  const heading = (at) =>
    node("comment", 9000 + 2 * at, 'height="0" width="0"', `<content>${xhtml("")}</content>`) +
    node(
      "vendorElement",
      9001 + 2 * at,
      "",
      `<alternativeText>${xhtml("")}</alternativeText>${vendor("fbdelementtype", "<ElementType>networktitle</ElementType>")}`,
    );
  return `<body><LD>${node("leftPowerRail", 0, "")}${networks.map((elements, at) => heading(at) + elements.join("")).join("")}</LD></body>`;
}

export const fbd = (elements) => `<body><FBD>${elements.join("")}</FBD></body>`;
