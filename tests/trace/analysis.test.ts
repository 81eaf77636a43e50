import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyze } from "../../server/trace/analysis/analyze.ts";
import { renderAnalysis } from "../../server/trace/analysis/report.ts";
import { plotSvg } from "../../server/trace/plot/svg.ts";
import { thin } from "../../server/trace/plot/thin.ts";
import { summarize } from "../../server/trace/summary.ts";
import { gaussian, lagResponse, signal, stepAt } from "./signals.ts";

const findings = (...signals) => analyze({ signals }, {}).analysis.findings;

describe("analog signals", () => {
  test("a first-order step has the textbook figures", () => {
    const setpoint = signal("w", 2000, 10, stepAt(1000, 40, 50));
    const [, { response, oscillation }] = findings(
      setpoint,
      signal("y", 2000, 10, (ms) => 40 + 9.5 * lagResponse(ms, 1000, 1000)),
    );
    expect(response.riseMs).toBeCloseTo(1000 * Math.log(9), -1.5);
    expect(response.settlingMs).toBeCloseTo(1000 * Math.log(50), -1.5);
    expect(response.overshootPercent).toBe(0);
    expect(response.steadyError).toBeCloseTo(0.5, 3);
    expect(oscillation).toBeUndefined();
  });

  test("a noisy falling step with damping 0.3 overshoots by 37%", () => {
    const random = gaussian(4);
    const swing = (s) => 1 - Math.exp(-0.3 * s) * (Math.cos(0.954 * s) + 0.3145 * Math.sin(0.954 * s));
    const [{ response }] = findings(
      signal("y", 5000, 4, (ms) => 80 - 20 * swing(Math.max(0, ms - 1000) / 400) + 0.1 * random()),
    );
    expect(Math.abs(response.overshootPercent - 37.2)).toBeLessThan(1.5);
  });

  test("a response that still moves gets no settling time", () => {
    const [, { response }] = findings(
      signal("w", 300, 10, stepAt(500, 2, 9)),
      signal("y", 300, 10, (ms) => lagResponse(ms, 500, 3000)),
    );
    expect(response.settled).toBe(false);
    expect(response.settlingMs).toBeUndefined();
  });

  test.each([40, 730, 4000])("finds a period of %i ms on a trend", (period) => {
    const random = gaussian(period);
    const [{ oscillation }] = findings(
      signal("y", 4000, 5, (ms) => ms / 9000 + Math.sin((2 * Math.PI * ms) / period) + 0.05 * random()),
    );
    expect(Math.abs(oscillation.periodMs / period - 1)).toBeLessThan(0.02);
  });

  test("noise is measured, and is neither an oscillation nor a step", () => {
    for (let seed = 0; seed < 20; seed++) {
      const random = gaussian(seed);
      const [found] = findings(signal("y", 3000, 10, () => 5 + 0.2 * random()));
      expect(found).toEqual({ noise: expect.closeTo(0.2, 1.4) });
    }
  });
});

describe("with sampling jitter of 40% either way", () => {
  const jittered = (count: number, isLost = (_: number) => false) => {
    const shifts = fc.sample(fc.noBias(fc.integer({ min: -400, max: 400 })), { seed: 1, numRuns: count });
    const times = Float64Array.from(shifts, (shift, i) => 10 * (i + 1) + shift / 100).filter((_, i) => !isLost(i));
    return { ...signal("y", 0, 0, () => 0), kind: "analog", times, values: times.map(Math.sqrt) };
  };
  const pieces = (one) => /d="([^"]*)" fill="none"/.exec(plotSvg("", [{ signal: one, label: "" }]))[1].match(/M/g);

  test.each([100, 20_000])("%i samples have their true period, no gap and an unbroken line", (count) => {
    const { periodMs, gaps } = summarize({ signals: [jittered(count)] });
    expect([periodMs, gaps.count]).toEqual([expect.closeTo(10, 0.8), 0]);
    expect(pieces(jittered(count))).toHaveLength(1);
  });

  test("lost samples are still found", () => {
    const lossy = jittered(300, (i) => i === 50 || (i >= 200 && i < 205));
    const { longest } = summarize({ signals: [lossy] }).gaps;
    expect(longest.map(({ fromMs, toMs }) => [Math.round(fromMs / 10), Math.round(toMs / 10)])).toEqual([
      [50, 52],
      [200, 206],
    ]);
    expect(pieces(lossy)).toHaveLength(3);
  });
});

test("digital signals give edges, widths and the delay between them", () => {
  const pulse = (delay) => (ms) => Number(ms >= 100 + delay && (ms - 100 - delay) % 500 < 120);
  const { analysis } = analyze(
    { signals: [signal("xCmd", 200, 10, pulse(0)), signal("xAck", 200, 10, pulse(30))] },
    {},
  );
  expect(analysis.findings[0].pulses).toMatchObject({
    rising: 4,
    falling: 4,
    high: { medianMs: 120 },
    low: { medianMs: 380, count: 3 },
  });
  expect(renderAnalysis(analysis, 4000)).toContain("Delay xCmd rising → xAck rising: 30 ms (4 times)");
});

test("the report keeps to its size and says what it left out", () => {
  const signals = Array.from({ length: 100 }, (_, n) => signal(`GVL.rValue${n}`, 50, 10, (ms) => n + ms));
  const text = renderAnalysis(analyze({ signals }, {}).analysis, 3400);
  expect(Buffer.byteLength(text)).toBeLessThan(3400);
  expect(text).toMatch(/\d+ more signals and delays left out/);
});

test("thinning keeps single-sample spikes in both directions", () => {
  const spiky = signal("y", 200_000, 1, (ms) => (ms === 77_777 ? 9 : ms === 77_778 ? -9 : 2));
  const kept = thin(spiky, (ms) => ms / 250);
  expect(kept).toEqual(expect.arrayContaining([77_777, 77_778]));
  expect(kept.length).toBeLessThanOrEqual(3200);
});

test("a name stays text in the plot", () => {
  const svg = plotSvg("<t>", [{ signal: signal("a", 5, 1, (ms) => ms), label: 'a<b & "c"' }]);
  expect(svg).toContain("a&lt;b &amp; &quot;c&quot;");
  expect(svg).not.toContain("<t>");
});

test.each([
  ["a BOOL", stepAt(2000, 0, 1)],
  [
    "noisy",
    (
      (random) => (ms) =>
        stepAt(2000, 30, 45)(ms) + random()
    )(gaussian(1)),
  ],
])("a response is timed from the step of an input that is %s, dead time included", (_kind, value) => {
  const signals = [
    signal("u", 2000, 10, value),
    signal("y", 2000, 10, (ms) => 5 + 10 * lagResponse(ms, 2000, 1000, 1500)),
  ];
  const { response } = analyze({ signals }, { input: "u", output: "y" }).analysis.findings[1];
  expect(response.settlingMs).toBeCloseTo(1500 - 1000 * Math.log(0.02), -2);
});
