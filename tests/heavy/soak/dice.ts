import { createHash } from "node:crypto";

/** Seeded choices. Each actor has dice of its own, so that its choices do not depend on the others' pace. */
export class Dice {
  private throws = 0;

  constructor(private readonly seed: string) {}

  below(limit: number): number {
    return (
      createHash("sha256")
        .update(`${this.seed} ${this.throws++}`)
        .digest()
        .readUInt32BE() % limit
    );
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)]!;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]!);
  }
}
