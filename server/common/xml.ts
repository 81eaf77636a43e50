import { SaxesParser } from "saxes";
import { Failure, messageOf } from "./failure.ts";

export interface XmlElement {
  /** Without its namespace prefix. */
  name: string;
  attributes: Record<string, string>;
  children: XmlElement[];
  /** The text of an element without child elements, untrimmed. */
  text: string;
  /** The first XML comment directly inside. */
  comment?: string;
}

const MAX_XML_CHARACTERS = 256 * 1024 * 1024;
const MAX_XML_DEPTH = 256;

/**
 * The root element. Throws `bad_xml`, with `remedy`, if the text is not well-formed or passes a limit. `onChild` gets
 * an element whenever one of its children is complete, and may take children out to keep the tree small.
 */
export function parseXml(
  text: string,
  remedy = "Export the file again.",
  onChild?: (parent: XmlElement, depth: number) => void,
): XmlElement {
  const refuse = (cause: string) => new Failure("bad_xml", cause, remedy);
  if (text.length > MAX_XML_CHARACTERS) throw refuse("The XML is larger than the limit of 256 MB.");
  const document = element("");
  const parents: XmlElement[] = [];
  let current = document;
  const addText = (content: string) => {
    if (current.children.length === 0) current.text += content;
  };
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => {
    if (parents.length >= MAX_XML_DEPTH)
      throw refuse(`The XML nests deeper than the limit of ${MAX_XML_DEPTH} levels.`);
    const name = tag.name.slice(tag.name.indexOf(":") + 1);
    // The parser's own attribute objects are hash tables, several times the size of a copy.
    const opened: XmlElement = { name, attributes: { ...tag.attributes }, children: [], text: "" };
    current.text = "";
    current.children.push(opened);
    parents.push(current);
    current = opened;
  });
  parser.on("closetag", () => {
    current = parents.pop() ?? document;
    onChild?.(current, parents.length);
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("comment", (comment) => {
    current.comment ??= comment;
  });
  try {
    parser.write(text.trimStart());
  } catch (error) {
    throw error instanceof Failure ? error : refuse(`The XML is not well-formed at line ${messageOf(error)}`);
  }
  const root = document.children[0];
  if (!root) throw refuse("The text holds no XML element.");
  if (current !== document)
    throw refuse(`The XML is truncated: it ends at line ${parser.line}, inside <${current.name}>.`);
  return root;
}

type Absent = undefined | false;

/** Attributes that are undefined, and children that are undefined or false, are left out. */
export function element(
  name: string,
  attributes: Record<string, string | number | boolean | undefined> = {},
  content: string | readonly (XmlElement | Absent)[] = [],
): XmlElement {
  const written: Record<string, string> = {};
  for (const key in attributes) if (attributes[key] !== undefined) written[key] = String(attributes[key]);
  if (typeof content === "string") return { name, attributes: written, children: [], text: content };
  return { name, attributes: written, children: content.filter((node): node is XmlElement => !!node), text: "" };
}

/** The first element reached through children of these names. */
export function child(parent: XmlElement | undefined, ...names: string[]): XmlElement | undefined {
  let found = parent;
  for (const name of names) found = found?.children.find((node) => node.name === name);
  return found;
}

export function childrenNamed(parent: XmlElement | undefined, name: string): XmlElement[] {
  return parent?.children.filter((node) => node.name === name) ?? [];
}

/** The element and all below it, in document order. */
export function descendants(root: XmlElement, found: XmlElement[] = []): XmlElement[] {
  found.push(root);
  for (const node of root.children) descendants(node, found);
  return found;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const entity = (character: string) =>
  ENTITIES[character] ?? ("\t\n\r".includes(character) ? `&#${character.charCodeAt(0)};` : "\uFFFD");

/** Characters that XML cannot hold, not even escaped. */
export const NOT_IN_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u;
const IN_TEXT = new RegExp(`[&<>\\r]|${NOT_IN_XML.source}`, "gu");
const IN_ATTRIBUTE = new RegExp(`[&<>"\\t\\n\\r]|${NOT_IN_XML.source}`, "gu");

/** Safe between tags and inside double quotes. What XML cannot hold becomes U+FFFD. */
export const escapeXml = (text: string): string => text.replace(IN_ATTRIBUTE, entity);

/** Elements down to `lineDepth` levels below `node` start a line of their own. */
export function printXml(node: XmlElement, lineDepth = 0): string {
  let start = `<${node.name}`;
  for (const key in node.attributes) start += ` ${key}="${escapeXml(node.attributes[key] ?? "")}"`;
  const separator = lineDepth > 0 && node.children.length > 0 ? "\n" : "";
  let content = node.comment === undefined ? "" : `${separator}<!--${node.comment}-->`;
  for (const inner of node.children) content += separator + printXml(inner, lineDepth - 1);
  if (node.text) content += node.text.replace(IN_TEXT, entity);
  return content ? `${start}>${content}${separator}</${node.name}>` : `${start} />`;
}
