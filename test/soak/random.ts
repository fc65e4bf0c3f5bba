import { seeded } from "../support/random.ts";

/** Each part of the soak has its own generator, so that the timing of one does not change what another decides. */
export class Random {
  readonly #next: () => number;

  constructor(seed: number, stream: number) {
    this.#next = seeded(1 + ((seed * 1_000_003 + stream * 715_827_883) % 2_147_483_646));
  }

  below(bound: number): number {
    return Math.floor(this.#next() * bound);
  }

  chance(share: number): boolean {
    return this.#next() < share;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }
}
