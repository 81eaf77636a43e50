/** The same logic in ST and as a JavaScript programmer would write it. Both must reach the same result. */
export interface Workload {
  name: string;
  source: string;
  result: string;
  byHand(): { scan(nowMs: number): void; result(): number };
}

const STATIONS = 64;
const { fround, imul } = Math;
const stations = <Station>(create: (index: number) => Station): Station[] =>
  Array.from({ length: STATIONS }, (_, index) => create(index));

const booleans: Workload = {
  name: "boolean",
  source: `
TYPE ST_Station : STRUCT start, stop, guard, run, lamp, fault, last : BOOL; END_STRUCT END_TYPE
PROGRAM Main
VAR a : ARRAY[0..${STATIONS - 1}] OF ST_Station; i : INT; carry, odd : BOOL; starts : DINT; END_VAR
odd := NOT odd;
FOR i := 0 TO ${STATIONS - 1} DO
  a[i].start := carry XOR odd;
  a[i].stop := a[i].lamp AND a[i].last AND NOT odd;
  a[i].guard := a[i].guard XOR (a[i].stop OR carry);
  a[i].fault := (a[i].fault OR (a[i].run AND NOT a[i].guard)) AND NOT a[i].start;
  a[i].last := a[i].run;
  a[i].run := (a[i].start OR a[i].run) AND NOT a[i].stop AND NOT a[i].fault;
  a[i].lamp := a[i].run OR (a[i].fault AND odd);
  IF a[i].run AND NOT a[i].last THEN starts := starts + 1; END_IF
  carry := a[i].lamp;
END_FOR
END_PROGRAM`,
  result: "Main.starts",
  byHand() {
    const all = stations(() => ({
      start: false,
      stop: false,
      guard: false,
      run: false,
      lamp: false,
      fault: false,
      last: false,
    }));
    const main = { carry: false, odd: false, starts: 0 };
    return {
      scan() {
        main.odd = !main.odd;
        for (const a of all) {
          a.start = main.carry !== main.odd;
          a.stop = a.lamp && a.last && !main.odd;
          a.guard = a.guard !== (a.stop || main.carry);
          a.fault = (a.fault || (a.run && !a.guard)) && !a.start;
          a.last = a.run;
          a.run = (a.start || a.run) && !a.stop && !a.fault;
          a.lamp = a.run || (a.fault && main.odd);
          if (a.run && !a.last) main.starts++;
          main.carry = a.lamp;
        }
      },
      result: () => main.starts,
    };
  },
};

const integers: Workload = {
  name: "integer",
  source: `
PROGRAM Main
VAR a : ARRAY[1..${STATIONS}] OF INT; i : INT; seed : DINT := 1; sum, peak : DINT; END_VAR
FOR i := 1 TO ${STATIONS} DO
  seed := seed * 1103515245 + 12345;
  a[i] := DINT_TO_INT(a[i] / 2 + SHR(seed, 16) MOD 1000);
  peak := MAX(peak - 1, a[i]);
  sum := sum + LIMIT(-500, a[i], 500) * i + peak;
END_FOR
END_PROGRAM`,
  result: "Main.sum",
  byHand() {
    const a = new Int16Array(STATIONS + 1);
    const main = { seed: 1, sum: 0, peak: 0 };
    return {
      scan() {
        for (let i = 1; i <= STATIONS; i++) {
          main.seed = (imul(main.seed, 1103515245) + 12345) | 0;
          a[i] = (((a[i] as number) / 2) | 0) + (((main.seed >> 16) % 1000) | 0);
          main.peak = Math.max(main.peak - 1, a[i] as number);
          main.sum = (main.sum + imul(Math.min(Math.max(a[i] as number, -500), 500), i) + main.peak) | 0;
        }
      },
      result: () => main.sum,
    };
  },
};

const reals: Workload = {
  name: "REAL",
  source: `
TYPE ST_Loop : STRUCT level, integral, valve : REAL; END_STRUCT END_TYPE
PROGRAM Main
VAR a : ARRAY[0..${STATIONS - 1}] OF ST_Loop; i : INT; setpoint, error : REAL; gain : REAL := 0.75; END_VAR
setpoint := setpoint + 0.125;
IF setpoint > 90.0 THEN setpoint := 10.0; END_IF
FOR i := 0 TO ${STATIONS - 1} DO
  error := setpoint + INT_TO_REAL(i) - a[i].level;
  a[i].integral := LIMIT(0.0, a[i].integral + gain * error * 0.015625, 100.0);
  a[i].valve := LIMIT(0.0, gain * error + a[i].integral, 100.0);
  a[i].level := a[i].level + (a[i].valve - a[i].level) / 50.0;
END_FOR
END_PROGRAM`,
  result: "Main.a[5].level",
  byHand() {
    const all = stations((index) => ({ index, level: 0, integral: 0, valve: 0 }));
    const main = { setpoint: 0, gain: 0.75 };
    const limit = (value: number): number => {
      if (value < 0) return 0;
      if (value > 100) return 100;
      return value;
    };
    return {
      scan() {
        main.setpoint = fround(main.setpoint + 0.125);
        if (main.setpoint > 90) main.setpoint = 10;
        for (const a of all) {
          const push = fround(main.gain * fround(fround(main.setpoint + a.index) - a.level));
          a.integral = limit(fround(a.integral + fround(push * 0.015625)));
          a.valve = limit(fround(push + a.integral));
          a.level = fround(a.level + fround(fround(a.valve - a.level) / 50));
        }
      },
      result: () => all[5]?.level ?? 0,
    };
  },
};

class OnDelay {
  q = false;
  elapsed = 0;
  private last = false;
  private start = 0;

  call(input: boolean, preset: number, now: number): void {
    if (!input) {
      this.q = false;
      this.elapsed = 0;
    } else if (!this.q) {
      if (!this.last) this.start = now;
      this.elapsed = Math.min(now - this.start, preset);
      this.q = this.elapsed >= preset;
    }
    this.last = input;
  }
}

class RisingEdge {
  q = false;
  private last = false;

  call(input: boolean): void {
    this.q = input && !this.last;
    this.last = input;
  }
}

class Cylinder {
  out = false;
  strokes = 0;
  private state = 0;
  private readonly edge = new RisingEdge();
  private readonly travel = new OnDelay();
  private readonly dwell = new OnDelay();

  call(start: boolean, now: number): void {
    this.edge.call(start);
    this.travel.call(this.state === 1, 70, now);
    this.dwell.call(this.state === 2, 40, now);
    switch (this.state) {
      case 0:
        if (this.edge.q) this.state = 1;
        break;
      case 1:
        if (this.travel.q) this.state = 2;
        break;
      case 2:
        if (this.dwell.q) {
          this.state = 0;
          this.strokes++;
        }
    }
    this.out = this.state === 2;
  }
}

const blocks: Workload = {
  name: "function blocks",
  source: `
FUNCTION_BLOCK FB_Cylinder
VAR_INPUT start : BOOL; END_VAR
VAR_OUTPUT out : BOOL; strokes : DINT; END_VAR
VAR state : INT; edge : R_TRIG; travel, dwell : TON; END_VAR
edge(CLK := start);
travel(IN := state = 1, PT := T#70MS);
dwell(IN := state = 2, PT := T#40MS);
CASE state OF
  0: IF edge.Q THEN state := 1; END_IF
  1: IF travel.Q THEN state := 2; END_IF
  2: IF dwell.Q THEN state := 0; strokes := strokes + 1; END_IF
END_CASE
out := state = 2;
END_FUNCTION_BLOCK
PROGRAM Main
VAR a : ARRAY[0..${STATIONS - 1}] OF FB_Cylinder; i : INT; odd, next : BOOL; END_VAR
odd := NOT odd;
next := odd;
FOR i := 0 TO ${STATIONS - 1} DO a[i](start := next, out => next); END_FOR
END_PROGRAM`,
  result: `Main.a[${STATIONS - 1}].strokes`,
  byHand() {
    const all = stations(() => new Cylinder());
    let odd = false;
    return {
      scan(now) {
        odd = !odd;
        let next = odd;
        for (const cylinder of all) {
          cylinder.call(next, now);
          next = cylinder.out;
        }
      },
      result: () => all.at(-1)?.strokes ?? 0,
    };
  },
};

/** Real programs are mostly long lists of statements on named variables. Both sides are generated from one template. */
function longProgram(rungs: number): Workload {
  const each = (text: (own: number, before: number) => string) =>
    Array.from({ length: rungs }, (_, index) => text(index, (index + rungs - 1) % rungs)).join("\n");
  return {
    name: `${2 * rungs} statements in one program`,
    source: `PROGRAM Main
VAR odd : BOOL; ${each((n) => `x${n} : BOOL; n${n} : DINT;`)} END_VAR
odd := NOT odd;
${each((n, m) => `x${n} := (x${m} XOR odd) AND NOT x${n}; IF x${n} THEN n${n} := n${n} + 1; END_IF`)}
END_PROGRAM`,
    result: "Main.n0",
    byHand: new Function(`let odd = false; ${each((n) => `let x${n} = false, n${n} = 0;`)}
      return {
        scan() { odd = !odd; ${each((n, m) => `x${n} = x${m} !== odd && !x${n}; if (x${n}) n${n} = (n${n} + 1) | 0;`)} },
        result: () => n0,
      };`) as Workload["byHand"],
  };
}

export const WORKLOADS = [booleans, integers, reals, blocks, longProgram(1000)];
