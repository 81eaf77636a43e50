/** Windows-1252, the IDE's encoding of STRING, differs from Latin-1 from 16#80 to 16#9F. */
const HIGH_CHARACTERS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

export function characterOf(byte: number): string {
  return HIGH_CHARACTERS[byte - 0x80] ?? String.fromCharCode(byte);
}

export function byteOf(character: string): number | undefined {
  const code = character.charCodeAt(0);
  if (code < 0x100) return code;
  const index = HIGH_CHARACTERS.indexOf(character);
  return index < 0 ? undefined : 0x80 + index;
}

/** What a character stands for after `$`. */
export const ESCAPES: Record<string, string> = {
  L: "\n",
  N: "\n",
  P: "\f",
  R: "\r",
  T: "\t",
  $: "$",
  "'": "'",
  '"': '"',
};

/** The literal of a STRING or, if `wide`, of a WSTRING. */
export function quote(text: string, wide: boolean): string {
  const mark = wide ? '"' : "'";
  const body = text.replace(/[$'"\p{Cc}]/gu, (character) => {
    if (character === "$" || character === mark) return `$${character}`;
    if (character >= " " && character <= "~") return character;
    const letter = ["N", "P", "R", "T"].find((key) => ESCAPES[key] === character);
    const hex = character.charCodeAt(0).toString(16).toUpperCase();
    return `$${letter ?? hex.padStart(wide ? 4 : 2, "0")}`;
  });
  return mark + body + mark;
}
