import type { Value } from "../semantics/bound.ts";
import type { Frontier, Position, Trail } from "./frontier.ts";
import { type Bench, begin, type Lever, type ScheduleStep, withInputsKept } from "./schedule.ts";
import { type Resources, timeLeft } from "./solver.ts";

/** What these cost, in cycles. */
const COSTS = { look: 8, jump: 20, restart: 2000 };

/** In cycles. */
const RESTING_AFTER = 6;

/** Takes the machines from one position to the next, and keeps those of a new kind in the frontier. */
export class Walker {
  /** In cycles. */
  effort = 0;
  trail: Trail | undefined;
  held = new Map<Lever, Value>();
  /** The run that has gone wrong, once one has. */
  failed: Trail | undefined;

  /** With `startsAlone`, the new version runs only after an online change. */
  constructor(
    private readonly bench: Bench,
    private readonly frontier: Frontier,
    private readonly startsAlone: boolean,
    private readonly resources: Resources,
  ) {}

  get isNewActive(): boolean {
    return this.trail?.isNewActive ?? !this.startsAlone;
  }

  position(): Position {
    return { trail: this.trail, held: new Map(this.held), snapshot: this.bench.snapshot() };
  }

  jumpTo({ trail, held, snapshot }: Position): void {
    snapshot.restore();
    [this.trail, this.held] = [trail, new Map(held)];
    if (trail) this.frontier.novelty.look(!this.isNewActive);
    this.effort += COSTS.jump;
  }

  /** False where the run has ended, be it that it went wrong or that it says nothing. `mayRest` cuts idle waits short. */
  take(step: ScheduleStep, mayRest = false): boolean {
    const { bench, frontier, trail: before } = this;
    const isNewActive = this.isNewActive || step.onlineChange === true;
    for (const kept of withInputsKept([step], this.held)) begin(bench, kept);
    if (step.restart || (step.onlineChange && before)) this.effort += COSTS.restart;
    for (let count = 1, isAtRest = false; count <= step.cycles && !isAtRest; count++) {
      const outcome = bench.cycle();
      this.effort++;
      if (outcome === "excluded" || (this.effort % 64 === 0 && timeLeft(this.resources) < 0)) return false;
      if (outcome === "fine" && count < step.cycles && !frontier.watch.hasSwitched()) {
        if (count === RESTING_AFTER) frontier.watch.hasMoved();
        isAtRest = count === 2 * RESTING_AFTER && mayRest && !frontier.watch.hasMoved();
        if (!isAtRest) continue;
      }
      const length = (before?.length ?? 0) + 10 * step.changes.size + count;
      this.trail = { before, step: { ...step, cycles: count }, length, isNewActive };
      this.effort += COSTS.look;
      frontier.keep(frontier.novelty.observe(!isNewActive), this.trail, () => this.position());
      if (outcome === "bad") {
        this.failed = this.trail;
        return false;
      }
    }
    return true;
  }
}
