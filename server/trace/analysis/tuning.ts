import type { Model } from "./model.ts";

/** For `u = Kp * (e + integral(e) / Ti + Td * de/dt)`, with times in seconds. */
export interface Gains {
  rule: string;
  kp: number;
  tiS: number;
  tdS?: number;
}

export interface Tuning {
  /** The time constant that the closed loop is meant to have. */
  closedLoopS: number;
  pi: Gains;
  pid: Gains;
}

export function proposeGains({ gain, timeConstantMs, deadTimeMs, samplePeriodMs }: Model): Tuning {
  const lag = timeConstantMs / 1000;
  // A controller that runs once a sample acts, on average, half a sample late.
  const dead = (deadTimeMs + samplePeriodMs / 2) / 1000;
  // The rules allow the dead time itself; where that is tiny, they would saturate any real actuator.
  const closedLoopS = Math.max(1.5 * dead, lag / 4);
  return {
    closedLoopS,
    pi: {
      rule: "SIMC (Skogestad)",
      kp: lag / (gain * (closedLoopS + dead)),
      tiS: Math.min(lag, 4 * (closedLoopS + dead)),
    },
    pid: {
      rule: "IMC (Rivera, Morari and Skogestad)",
      kp: (lag + dead / 2) / (gain * (closedLoopS + dead / 2)),
      tiS: lag + dead / 2,
      tdS: (lag * dead) / (2 * lag + dead),
    },
  };
}
