// Runs and compares drawings by following their XML wiring. It shares nothing with the product but the XML parser.
import { child, childrenNamed, descendants, parseXml } from "../../server/common/xml.ts";

const textOf = (node, name) => child(node, name)?.text.trim() ?? "";
const wires = (node) => childrenNamed(child(node, "connectionPointIn"), "connection");
const pins = (block, ...groups) => groups.flatMap((group) => childrenNamed(child(block, group), "variable"));
const pinName = (pin) => pin.attributes.formalParameter?.trim() ?? "";
const isTitle = (node) => descendants(node).some(({ text }) => text === "networktitle");
const isLogic = ({ name }) => ["contact", "coil", "block", "outVariable", "jump", "return"].includes(name);

function open(drawing) {
  const diagram = parseXml(drawing).children[0]!;
  const byId = new Map(diagram.children.map((node) => [node.attributes.localId, node]));
  const read = new Set(
    diagram.children
      .filter(isLogic)
      .flatMap((node) => descendants(node))
      .map((node) => node.attributes.refLocalId),
  );
  const networks: any[][] = diagram.name === "FBD" ? [[]] : [];
  for (const node of diagram.children) {
    if (node.name === "comment") networks.push([]);
    networks.at(-1)?.push(node);
  }
  const isEnd = (node) => isLogic(node) && (node.name === "coil" || !read.has(node.attributes.localId));
  return { byId, networks, isEnd };
}

/** For each network, its heading and what each of its ends is wired to, all the way back to the rail. */
export function wiringOf(drawing) {
  const { byId, networks, isEnd } = open(drawing);
  const marks = ({ attributes: { negated, edge, storage } }) => [negated === "true", edge ?? "none", storage ?? "none"];
  const feeds = (node) =>
    wires(node).map(({ attributes }) => {
      const source = byId.get(attributes.refLocalId)!;
      const outputs = pins(source, "outputVariables").map(pinName);
      return [attributes.formalParameter?.trim() ?? outputs[0], describe(source)];
    });
  const describe = (node) => ({
    what: [node.name, node.attributes.typeName, node.attributes.instanceName, node.attributes.label],
    operand: textOf(node, "variable") || textOf(node, "expression"),
    marks: marks(node),
    feeds: feeds(node),
    inputs: pins(node, "inputVariables").map((pin) => [pinName(pin), marks(pin), feeds(pin)]),
    inOuts: pins(node, "inOutVariables").map((pin) => [pinName(pin), feeds(pin)]),
    outputs: pins(node, "outputVariables").map((pin) => [
      pinName(pin),
      marks(pin),
      textOf(child(pin, "connectionPointOut"), "expression"),
    ]),
  });
  const words = (node) =>
    descendants(node)
      .find(({ name }) => name === "xhtml")
      ?.text.trim() ?? node.attributes.label;
  return networks.map((nodes) => ({
    heading: nodes.filter((node) => node.name === "comment" || node.name === "label" || isTitle(node)).map(words),
    elements: nodes.filter(isLogic).length,
    bypasses: nodes.filter((node) => descendants(node).some(({ name }) => name === "ParallelBranch")).length,
    ends: nodes.filter(isEnd).map(describe),
  }));
}

const int = (value) => (value << 16) >> 16;
const OPERATORS = {
  MOVE: (a) => a,
  ADD: (a, b) => int(a + b),
  SUB: (a, b) => int(a - b),
  SEL: (g, a, b) => (g ? b : a),
  AND: (a, b) => a && b,
  OR: (a, b) => a || b,
  XOR: (a, b) => a !== b,
  NOT: (a) => !a,
};
const COMPARISONS = { GT: (a, b) => a > b, LE: (a, b) => a <= b, EQ: (a, b) => a === b, NE: (a, b) => a !== b };
const BLOCKS = {
  R_TRIG(self) {
    self.Q = self.CLK && !self.before;
    self.before = self.CLK;
  },
  RS(self) {
    self.Q1 = !self.RESET1 && (self.Q1 || self.SET);
  },
  CTU(self) {
    self.CV = self.RESET ? 0 : self.CV + (self.CU && !self.before ? 1 : 0);
    self.before = self.CU;
    self.Q = self.CV >= self.PV;
  },
  TON(self, now) {
    self.since = self.IN ? (self.since ?? now) : undefined;
    self.Q = self.IN && now - self.since >= self.PT;
  },
};

/** Returns a function that runs one scan on `variables` at a time in milliseconds. */
export function walker(drawing, variables: Record<string, any>) {
  const { byId, networks, isEnd } = open(drawing);
  const memory = new Map();
  const instances = new Map();
  let results = new Map();
  const groups = networks
    .flat()
    .flatMap((node) => descendants(node))
    .filter(({ name }) => name === "ParallelBranch")
    .map((group) => ({
      feed: wires(child(group, "BranchInput")),
      trees: child(group, "BranchTrees")!.children.map(wires),
    }));
  let now = 0;

  const value = (text) =>
    variables[text] ?? (/^(TRUE|FALSE)$/.test(text) ? text === "TRUE" : Number(text.replace(/^T#|MS$/g, "")));
  const once = (key, compute) => {
    if (!results.has(key)) results.set(key, compute());
    return results.get(key);
  };
  const marked = (node, raw) => {
    const level = node.attributes.negated === "true" ? !raw : raw;
    const { edge = "none" } = node.attributes;
    if (edge === "none") return level;
    const before = memory.get(node) ?? false;
    memory.set(node, level);
    return edge === "rising" ? level && !before : before && !level;
  };
  const store = (node, name, raw) => {
    const level = node.attributes.negated === "true" ? !raw : raw;
    const { storage = "none" } = node.attributes;
    if (storage === "none") variables[name] = level;
    else if (level) variables[name] = storage === "set";
  };
  const state = (contact) =>
    once(`state ${contact.attributes.localId}`, () => marked(contact, value(textOf(contact, "variable"))));
  const ids = (connections) => connections.map(({ attributes }) => attributes.refLocalId).join();

  const holdsBox = (connections, start) =>
    ids(connections) !== start &&
    connections.some(({ attributes }) => {
      const node = byId.get(attributes.refLocalId)!;
      return node.name === "block" || holdsBox(wires(node), start);
    });

  const power = (connections) =>
    once(connections.map(({ attributes }) => `${attributes.refLocalId}.${attributes.formalParameter}`).join(), () => {
      const group = groups.find(({ trees }) => ids(trees.flat()) === ids(connections));
      if (!group) return connections.length === 1 ? output(connections[0]) : connections.map(output).some(Boolean);
      power(group.feed);
      const plain = group.trees.filter((tree) => !holdsBox(tree, ids(group.feed)));
      return plain.map(power).some(Boolean) || group.trees.map(power).some(Boolean);
    });

  const output = ({ attributes: { refLocalId, formalParameter } }) => {
    const node = byId.get(refLocalId)!;
    if (node.name === "leftPowerRail") return true;
    const result = run(node);
    if (node.name !== "block") return result;
    const pin = pins(node, "outputVariables").find(
      (pin) => formalParameter === undefined || pinName(pin) === formalParameter.trim(),
    );
    return pin.attributes.negated === "true" ? !result[pinName(pin)] : result[pinName(pin)];
  };

  const block = (node) => {
    const { typeName, instanceName } = node.attributes;
    const inputs = pins(node, "inputVariables");
    const isOperand = (pin) => byId.get(wires(pin)[0]?.attributes.refLocalId)?.name === "inVariable";
    for (const pin of inputs.filter((pin) => !isOperand(pin))) power(wires(pin));
    const connected = inputs.filter((pin) => !isOperand(pin) || textOf(byId.get(ids(wires(pin))), "expression"));
    const given = connected.map((pin) => [pinName(pin), marked(pin, power(wires(pin)))]);
    const enabled = given[0]?.[0] === "EN" ? given.shift()![1] : true;
    if (!instances.has(instanceName)) instances.set(instanceName, { Q: false, Q1: false, CV: 0, before: false });
    const self = instanceName ? instances.get(instanceName) : {};
    const outputs = pins(node, "outputVariables");
    if (instanceName && enabled) BLOCKS[typeName](Object.assign(self, Object.fromEntries(given)), now);
    if (!instanceName) {
      const operator = OPERATORS[typeName] ?? COMPARISONS[typeName];
      self[pinName(outputs.at(-1))] = enabled && operator(...given.map(([, operand]) => operand));
    }
    self.ENO = enabled;
    for (const pin of outputs) {
      const target = textOf(child(pin, "connectionPointOut"), "expression");
      if (target && (enabled || pinName(pin) === "ENO")) store(pin, target, self[pinName(pin)]);
    }
    return { ...self };
  };

  const run = (node) =>
    once(node, () => {
      if (node.name === "block") return block(node);
      if (node.name === "inVariable") return marked(node, value(textOf(node, "expression")));
      const fed = power(wires(node));
      if (node.name === "contact") return state(node) && fed;
      // The targets of a box that is skipped keep their values.
      const [{ refLocalId, formalParameter }] = wires(node).map(({ attributes }) => attributes) as any;
      const feeder = byId.get(refLocalId)!;
      if (
        node.name === "outVariable" &&
        feeder.attributes.instanceName &&
        formalParameter !== "ENO" &&
        !run(feeder).ENO
      )
        return fed;
      if (node.name === "coil" || node.name === "outVariable")
        store(node, textOf(node, "variable") || textOf(node, "expression"), fed);
      return fed;
    });

  return (time) => {
    now = time;
    for (let at = 0; at < networks.length; at++) {
      const nodes = networks[at]!;
      results = new Map();
      for (const node of nodes) if (node.name === "contact" && (node.attributes.edge ?? "none") !== "none") state(node);
      const leaving = nodes
        .filter(isEnd)
        .filter((node) => run(node) && (node.name === "jump" || node.name === "return"));
      if (leaving[0]?.name === "return") return;
      const label = leaving[0]?.attributes.label;
      if (label)
        at =
          networks.findIndex((other) =>
            other.some((node) => node.name === "label" && node.attributes.label === label),
          ) - 1;
    }
  };
}
