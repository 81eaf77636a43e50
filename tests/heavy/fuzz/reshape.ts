// Mutations that leave XML and JSON well-formed, and so get past the libraries to our own readers.
import type { Mutant } from "./mutate.ts";

export type Below = (limit: number) => number;

const XML_VALUES = ["", "0", "-1", "1e99", "NaN", "true", "__proto__", "constructor", "a b", "../x", "9".repeat(30)];
const JSON_VALUES = ["null", "true", "-1", "1e999", "0.5", "9".repeat(400), '""', '"../x"', '"__proto__"', "[]", "{}"];

function replaceOne(text: string, pattern: RegExp, odd: string[], below: Below): [string, string] {
  const found = [...text.matchAll(pattern)];
  const { 0: old, index } = found[below(found.length)] ?? { 0: "", index: 0 };
  // Often another's value, which makes loops and double connections of ids.
  const value = below(2) && found.length > 0 ? found[below(found.length)][0] : odd[below(odd.length)];
  return [
    text.slice(0, index) + value + text.slice(index + old.length),
    `${old.slice(0, 30)} -> ${value.slice(0, 30)}`,
  ];
}

function elementsOf(xml: string): { start: number; inner: number; close: number; end: number }[] {
  const open: RegExpExecArray[] = [];
  return [...xml.matchAll(/<\/?\w[^>]*>/g)].flatMap((tag) => {
    const end = tag.index + tag[0].length;
    if (tag[0].endsWith("/>")) return { start: tag.index, inner: end, close: end, end };
    if (tag[0][1] !== "/") {
      open.push(tag);
      return [];
    }
    const first = open.pop();
    return { start: first.index, inner: first.index + first[0].length, close: tag.index, end };
  });
}

export function reshapeXml(sample: string, below: Below): Mutant {
  let xml = sample;
  const recipe: string[] = [];
  const anyElement = () => {
    const all = elementsOf(xml);
    return all[below(all.length - 1)]; // The last is the root.
  };
  for (let edits = 1 + below(3); edits > 0; edits--) {
    const [{ start, end }, other] = [anyElement(), anyElement()];
    const copy = ["", xml.slice(other.start, other.end), xml.slice(start, end).repeat(2)][below(6)];
    const [next, what] =
      copy === undefined
        ? replaceOne(xml, below(2) ? /(?<=ocalId=")[^"]*/g : /(?<==")[^"]*/g, XML_VALUES, below)
        : [xml.slice(0, start) + copy + xml.slice(end), `${xml.slice(start, start + 30)} -> ${copy.slice(0, 30)}`];
    xml = next;
    recipe.push(JSON.stringify(what));
  }
  const { start, inner, close, end } = anyElement();
  const [grows, nests] = [below(6) === 0, below(2) === 0 && inner < end];
  if (grows) recipe.push(`${nests ? "nest" : "repeat"} ${JSON.stringify(xml.slice(start, inner))}`);
  const [opening, closing] = nests ? [xml.slice(start, inner), xml.slice(close, end)] : [xml.slice(start, end), ""];
  return {
    recipe: recipe.join(", "),
    grows,
    text(size) {
      const times = grows ? Math.ceil(size / (opening.length + closing.length)) : 0;
      return (
        xml.slice(0, start) + opening.repeat(times) + xml.slice(start, end) + closing.repeat(times) + xml.slice(end)
      );
    },
  };
}

export function reshapeJson(sample: string, below: Below): Mutant {
  const value = /(?<=":\s*|[[,]\s*(?="[^"]*"\s*[,\]]))(?:"[^"\\]*"|\d+|true|false|\[[^[\]{}]*\]|\{[^[\]{}]*\})/g;
  const [text, recipe] = replaceOne(sample, value, JSON_VALUES, below);
  return { recipe, grows: false, text: () => text };
}
