/** A source folder of that many blocks, and a ladder program with a third as many networks. */
export function largeFiles(objects: number): Record<string, string> {
  const body = "IF xOn THEN\n\tn := n + 1;\nELSE\n\tn := 0;\nEND_IF\n".repeat(8);
  const blocks = Array.from({ length: objects }, (_, n) => [
    `Area${n % 30}/FB_Unit${n}.st`,
    `FUNCTION_BLOCK FB_Unit${n}\nVAR_INPUT xOn : BOOL; END_VAR\nVAR n : INT; END_VAR\n${body}END_FUNCTION_BLOCK`,
  ]);
  const ladder = `PROGRAM PRG_Ladder\nVAR a, b, c : BOOL; n : INT; t : TON; END_VAR\n${largeLadder(objects / 3)}END_PROGRAM`;
  return { ...Object.fromEntries(blocks), "PRG_Ladder.st": ladder };
}

export function largeLadder(networks: number): string {
  const rung = (n: number) => `NETWORK Rung ${n}\n(a | b) /c [n > ${n}] t:TON(PT := T#1S) -> b\n`;
  return Array.from({ length: networks }, (_, n) => rung(n + 1)).join("");
}

/** Two noisy curves and a pulse train, a sample each millisecond. */
export function largeTable(samples: number): string {
  const row = (_: unknown, ms: number) =>
    `${ms},${(40 + 9 * Math.sin(ms / 9e4) + Math.sin(ms * ms)).toFixed(3)},${((ms / 300) % 100) | 0},${Number(ms % 50_000 < 900)}`;
  return `time_ms,GVL.rLevel,GVL.rValve,GVL.xPump\n${Array.from({ length: samples }, row).join("\n")}\n`;
}
