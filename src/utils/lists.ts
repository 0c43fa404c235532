// Small operations on short lists: of texts, works, authors or scores.

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** Groups the items by key, in order of first appearance. */
export function groupBy<Item>(items: Iterable<Item>, getKey: (item: Item) => unknown): Item[][] {
  return [...Map.groupBy(items, getKey).values()];
}

/** Returns at most `maxCount` of the items, evenly spaced. */
export function sampleEvenly<Item>(items: Item[], maxCount: number): Item[] {
  if (items.length <= maxCount) return items;
  return Array.from({ length: maxCount }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / maxCount)]);
}
