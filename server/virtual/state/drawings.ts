import { child, childrenNamed, descendants, parseXml, printXml, type XmlElement } from "../../common/xml.ts";
import type { Language, ProjectObject } from "../../iec/model.ts";
import { readPlcopen, writePlcopen } from "../../iec/plcopen/index.ts";
import type { Content } from "./item.ts";

const EMPTY = {
  ld: '<LD><!--ObjectVersion: LD1--><leftPowerRail localId="0"><position x="0" y="0" /><connectionPointOut formalParameter="none" /></leftPowerRail></LD>',
  fbd: "<FBD />",
  sfc: "<SFC />",
  il: '<IL><xhtml xmlns="http://www.w3.org/1999/xhtml" /></IL>',
  cfc: '<ST><xhtml xmlns="http://www.w3.org/1999/xhtml" /></ST><addData><data name="http://www.3s-software.com/plcopenxml/cfc" handleUnknown="implementation"><CFC /></data></addData>',
};

/** The content with this drawing, and the text that goes with it. */
function withDrawing(content: Content, drawing: string): Content {
  const declaration = content.declaration ?? "PROGRAM P\n";
  const carrier: ProjectObject = {
    name: "P",
    path: "P",
    kind: "pou",
    children: [],
    declaration,
    language: content.language,
    drawing,
  };
  const { implementation, problem } = readPlcopen(writePlcopen([carrier])).objects[0] ?? {};
  return { ...content, drawing, implementation, problem };
}

export function emptyBody(language: Language): Content {
  return language === "st"
    ? { language, implementation: "" }
    : withDrawing({ language }, `<body>${EMPTY[language]}</body>`);
}

const isTitle = (node: XmlElement): boolean =>
  node.name === "vendorElement" && descendants(node).some(({ text }) => text === "networktitle");

/** The elements of each network. In FBD the id tells; in LD a network opens with its comment, label and title. */
export function networksOf(body: XmlElement): XmlElement[][] {
  const networks = new Map<number, XmlElement[]>();
  const [diagram] = body.children;
  let number = 0;
  let inHead = false;
  for (const node of diagram?.children ?? []) {
    const isHead = node.name === "comment" || node.name === "label" || isTitle(node);
    if (isHead && !inHead) number++;
    inHead = isHead && !isTitle(node);
    if (diagram?.name === "FBD") number = Math.floor(Number(node.attributes.localId) / 1e10);
    const isFrame = node.name.endsWith("PowerRail") || descendants(node).some(({ name }) => name === "fbdattributes");
    if (number > 0 && !isFrame) networks.set(number, [...(networks.get(number) ?? []), node]);
  }
  return [...networks.values()];
}

/** `network` is its number in the editor, which goes on counting those that are disabled. */
export function disableNetwork(content: Content, network: number): Content {
  const body = parseXml(content.drawing ?? "<body />");
  const before = content.disabledNetworks ?? [];
  const gone = networksOf(body)[network - 1 - before.filter((number) => number < network).length];
  const [diagram] = body.children;
  if (!gone || !diagram || before.includes(network)) throw new Error(`There is no network ${network} to disable.`);
  diagram.children = diagram.children.filter((node) => !gone.includes(node));
  return { ...withDrawing(content, printXml(body, 2)), disabledNetworks: [...before, network] };
}

/** What imports are reported to do: a box in a parallel branch ends up behind the other branch. */
export function serialiseBoxes(content: Content): Content {
  if (content.language !== "ld" || !content.drawing) return content;
  const body = parseXml(content.drawing);
  const diagram = child(body, "LD") as XmlElement;
  const boxes = new Map(childrenNamed(diagram, "block").map((box) => [box.attributes.localId, box]));
  let changed = false;
  for (const point of descendants(diagram).filter(({ name }) => name === "connectionPointIn")) {
    const wires = childrenNamed(point, "connection");
    const fromBox = wires.findLast(({ attributes }) => boxes.has(attributes.refLocalId));
    const feed = child(boxes.get(fromBox?.attributes.refLocalId), "inputVariables", "variable", "connectionPointIn");
    if (!fromBox || !feed || wires.length < 2) continue;
    feed.children = wires.filter((wire) => wire !== fromBox);
    point.children = [fromBox];
    changed = true;
  }
  if (!changed) return content;
  diagram.children = diagram.children.filter(
    (node) => !descendants(node).some(({ name }) => name === "ParallelBranch"),
  );
  return withDrawing(content, printXml(body, 2));
}
