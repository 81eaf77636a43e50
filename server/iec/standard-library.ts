import type { ProjectObject } from "./model.ts";

/** `source` is the declaration and then, after its last END_VAR, the body. */
function pou(source: string): ProjectObject {
  const name = source.split(/\s+/, 2)[1] as string;
  const split = source.lastIndexOf("END_VAR") + "END_VAR".length;
  const [declaration, implementation] = [source.slice(0, split), source.slice(split + 1)];
  return { name, path: `Standard/${name}`, kind: "pou", language: "st", declaration, implementation, children: [] };
}

const EDGES_AND_LATCHES = [
  `FUNCTION_BLOCK R_TRIG
VAR_INPUT CLK : BOOL; END_VAR
VAR_OUTPUT Q : BOOL; END_VAR
VAR M : BOOL; END_VAR
Q := CLK AND NOT M;
M := CLK;`,

  `FUNCTION_BLOCK F_TRIG
VAR_INPUT CLK : BOOL; END_VAR
VAR_OUTPUT Q : BOOL; END_VAR
VAR M : BOOL; END_VAR
Q := M AND NOT CLK;
M := CLK;`,

  `FUNCTION_BLOCK SR
VAR_INPUT SET1, RESET : BOOL; END_VAR
VAR_OUTPUT Q1 : BOOL; END_VAR
Q1 := SET1 OR (Q1 AND NOT RESET);`,

  `FUNCTION_BLOCK RS
VAR_INPUT SET, RESET1 : BOOL; END_VAR
VAR_OUTPUT Q1 : BOOL; END_VAR
Q1 := NOT RESET1 AND (Q1 OR SET);`,

  `FUNCTION_BLOCK RTC
VAR_INPUT EN : BOOL; PDT : DT; END_VAR
VAR_OUTPUT Q : BOOL; CDT : DT; END_VAR
VAR StartTime : LTIME; Preset : DT; END_VAR
IF EN AND NOT Q THEN StartTime := LTIME(); Preset := PDT; END_IF
Q := EN;
IF EN THEN
  CDT := UDINT_TO_DT(DT_TO_UDINT(Preset) + ULINT_TO_UDINT(LTIME_TO_ULINT(LTIME() - StartTime) / 1000000000));
ELSE
  CDT := DT#1970-01-01-00:00:00;
END_IF`,
];

/** `L` is empty for TIME and "L" for LTIME. */
function timers(L: "" | "L"): string[] {
  const [now, zero] = [`${L}TIME()`, `${L}TIME#0MS`];
  const variables = `VAR_INPUT IN : BOOL; PT : ${L}TIME; END_VAR
VAR_OUTPUT Q : BOOL; ET : ${L}TIME; END_VAR
VAR M : BOOL; StartTime : ${L}TIME; END_VAR`;
  return [
    `FUNCTION_BLOCK ${L}TON
${variables}
IF IN THEN
  IF NOT M THEN StartTime := ${now}; END_IF
  IF NOT Q THEN
    ET := ${now} - StartTime;
    IF ET >= PT THEN Q := TRUE; ET := PT; END_IF
  END_IF
ELSE
  Q := FALSE;
  ET := ${zero};
END_IF
M := IN;`,

    `FUNCTION_BLOCK ${L}TOF
${variables}
IF IN THEN
  Q := TRUE;
  ET := ${zero};
ELSIF Q THEN
  IF M THEN StartTime := ${now}; END_IF
  ET := ${now} - StartTime;
  IF ET >= PT THEN Q := FALSE; ET := PT; END_IF
END_IF
M := IN;`,

    `FUNCTION_BLOCK ${L}TP
${variables}
IF IN AND NOT M AND NOT Q THEN Q := TRUE; StartTime := ${now}; END_IF
IF Q THEN
  ET := ${now} - StartTime;
  IF ET >= PT THEN Q := FALSE; ET := PT; END_IF
END_IF
IF NOT Q AND NOT IN THEN ET := ${zero}; END_IF
M := IN;`,
  ];
}

function counters(L: "" | "L", top: string): string[] {
  return [
    `FUNCTION_BLOCK ${L}CTU
VAR_INPUT CU, RESET : BOOL; PV : ${L}WORD; END_VAR
VAR_OUTPUT Q : BOOL; CV : ${L}WORD; END_VAR
VAR M : BOOL; END_VAR
IF RESET THEN CV := 0; ELSIF CU AND NOT M AND CV < ${top} THEN CV := CV + 1; END_IF
Q := CV >= PV;
M := CU;`,

    `FUNCTION_BLOCK ${L}CTD
VAR_INPUT CD, LOAD : BOOL; PV : ${L}WORD; END_VAR
VAR_OUTPUT Q : BOOL; CV : ${L}WORD; END_VAR
VAR M : BOOL; END_VAR
IF LOAD THEN CV := PV; ELSIF CD AND NOT M AND CV > 0 THEN CV := CV - 1; END_IF
Q := CV = 0;
M := CD;`,

    `FUNCTION_BLOCK ${L}CTUD
VAR_INPUT CU, CD, RESET, LOAD : BOOL; PV : ${L}WORD; END_VAR
VAR_OUTPUT QU, QD : BOOL; CV : ${L}WORD; END_VAR
VAR MU, MD : BOOL; END_VAR
IF RESET THEN CV := 0;
ELSIF LOAD THEN CV := PV;
ELSIF CU AND NOT MU THEN
  IF (MD OR NOT CD) AND CV < ${top} THEN CV := CV + 1; END_IF
ELSIF CD AND NOT MD AND CV > 0 THEN CV := CV - 1;
END_IF
QU := CV >= PV;
QD := CV = 0;
MU := CU;
MD := CD;`,
  ];
}

/** `W` is empty for STRING and "W" for WSTRING. A function's result starts out as all zeros. */
function strings(W: "" | "W"): string[] {
  const text = `${W}STRING(255)`;
  return [
    `FUNCTION ${W}LEN : INT
VAR_INPUT STR : ${text}; END_VAR
WHILE STR[${W}LEN] <> 0 DO ${W}LEN := ${W}LEN + 1; END_WHILE`,

    `FUNCTION ${W}LEFT : ${text}
VAR_INPUT STR : ${text}; SIZE : INT; END_VAR
${W}LEFT := STR;
${W}LEFT[LIMIT(0, SIZE, 255)] := 0;`,

    `FUNCTION ${W}RIGHT : ${text}
VAR_INPUT STR : ${text}; SIZE : INT; END_VAR
IF SIZE > 0 THEN ${W}RIGHT := ${W}DELETE(STR, ${W}LEN(STR) - SIZE, 1); END_IF`,

    `FUNCTION ${W}MID : ${text}
VAR_INPUT STR : ${text}; LEN, POS : INT; END_VAR
IF POS > 0 THEN ${W}MID := ${W}LEFT(${W}DELETE(STR, POS - 1, 1), LEN); END_IF`,

    `FUNCTION ${W}CONCAT : ${text}
VAR_INPUT STR1, STR2 : ${text}; END_VAR
VAR i, n : INT; END_VAR
WHILE STR1[n] <> 0 DO ${W}CONCAT[n] := STR1[n]; n := n + 1; END_WHILE
WHILE STR2[i] <> 0 AND n < 255 DO ${W}CONCAT[n] := STR2[i]; n := n + 1; i := i + 1; END_WHILE`,

    `FUNCTION ${W}INSERT : ${text}
VAR_INPUT STR1, STR2 : ${text}; POS : INT; END_VAR
IF POS > ${W}LEN(STR1) THEN ${W}INSERT := STR1; RETURN; END_IF
${W}INSERT := ${W}CONCAT(${W}CONCAT(${W}LEFT(STR1, POS), STR2), ${W}DELETE(STR1, POS, 1));`,

    `FUNCTION ${W}DELETE : ${text}
VAR_INPUT STR : ${text}; LEN, POS : INT; END_VAR
VAR i, n : INT; END_VAR
WHILE STR[i] <> 0 DO
  IF i + 1 < POS OR i + 1 >= POS + LEN THEN ${W}DELETE[n] := STR[i]; n := n + 1; END_IF
  i := i + 1;
END_WHILE`,

    `FUNCTION ${W}REPLACE : ${text}
VAR_INPUT STR1, STR2 : ${text}; L, P : INT; END_VAR
${W}REPLACE := ${W}INSERT(${W}DELETE(STR1, L, P), STR2, P - 1);`,

    `FUNCTION ${W}FIND : INT
VAR_INPUT STR1, STR2 : ${text}; END_VAR
VAR i, n : INT; END_VAR
WHILE STR1[i] <> 0 AND STR2[0] <> 0 DO
  n := 0;
  WHILE STR2[n] <> 0 AND STR1[i + n] = STR2[n] DO n := n + 1; END_WHILE
  i := i + 1;
  IF STR2[n] = 0 THEN ${W}FIND := i; RETURN; END_IF
END_WHILE`,
  ];
}

/** The blocks and functions of the libraries Standard and Standard64, which are checked and run like any other ST. */
export const STANDARD_LIBRARY: readonly ProjectObject[] = [
  ...EDGES_AND_LATCHES,
  ...timers(""),
  ...timers("L"),
  ...counters("", "16#FFFF"),
  ...counters("L", "16#FFFF_FFFF_FFFF_FFFF"),
  ...strings(""),
  ...strings("W"),
].map(pou);
