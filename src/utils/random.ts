// Seeded random numbers. Each item of a task has a stream of its own, so no result depends on how items are divided among threads.
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

const GOLDEN_RATIO = 0x9e3779b9;

/** MurmurHash3's finalizer. The generator is linear, so consecutive states would give correlated streams. */
function mixBits(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** The random stream for a seed and one work item, which any number of integers identify: `new Random(seed, fold, round)`. */
export class Random {
  readonly #generator: ReturnType<typeof xoroshiro128plusFromState>;

  constructor(seed: number, ...itemIds: number[]) {
    const state = [1, 2, 3, 4].map((wordIndex) =>
      [seed, ...itemIds].reduce((bits, id) => mixBits(bits + id + GOLDEN_RATIO), mixBits(wordIndex)),
    );
    this.#generator = xoroshiro128plusFromState(state);
  }

  /** A number in [0, 1). */
  nextFloat(): number {
    return uniformFloat64(this.#generator);
  }

  /** An integer from 0 to `bound` − 1. */
  nextInteger(bound: number): number {
    return uniformInt(this.#generator, 0, bound - 1);
  }

  /** Shuffles an array or a typed array in place, and returns it. Only the first `count` positions are drawn (Fisher-Yates). */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items, count = items.length): Items {
    for (let index = 0; index < Math.min(count, items.length - 1); index++) {
      const swapIndex = index + this.nextInteger(items.length - index);
      const drawnItem = items[swapIndex];
      items[swapIndex] = items[index];
      items[index] = drawnItem;
    }
    return items;
  }

  /** `count` of the items, or all if there are fewer, drawn without replacement and in random order. */
  sample<Item>(items: ArrayLike<Item>, count: number): Item[] {
    return this.shuffle(Array.from(items), count).slice(0, count);
  }
}
