export interface Span {
  start: number;
  end: number;
}

export interface Name extends Span {
  text: string;
}

/** `Standard.TON`: never empty. */
export type QualifiedName = [Name, ...Name[]];

/** `{attribute 'name' := 'value'}`, with the name in lower case. */
export interface Attribute extends Span {
  name: string;
  value?: string;
}

/** A comment or pragma with its delimiters, or the code of a branch that is not compiled. */
export interface Trivia extends Span {
  kind: "comment" | "pragma" | "inactive";
  text: string;
}
