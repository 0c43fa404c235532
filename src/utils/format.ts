// String formatting for messages and summaries. Intl is avoided because its first use costs several milliseconds.

/** 11769990 → "11,769,990" */
export function formatInteger(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** (1, "text") → "1 text"; (1200, "text") → "1,200 texts" */
export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatInteger(count)} ${count === 1 ? noun : plural}`;
}

/** "a, b and c", with "and 7 more" for the items after the first `maxCount`. */
export function formatList(items: readonly string[], conjunction = "and", maxCount = Infinity): string {
  const visibleItems =
    items.length > maxCount ? [...items.slice(0, maxCount), `${formatInteger(items.length - maxCount)} more`] : items;
  return visibleItems.length < 2
    ? visibleItems.join("")
    : `${visibleItems.slice(0, -1).join(", ")} ${conjunction} ${visibleItems.at(-1)}`;
}

/** 3.2e9 → "3.2 GB" */
export function formatBytes(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
}

/** A fraction below 1 is never rounded up to 100%. */
export function formatPercent(fraction: number): string {
  return `${Math.min(100 * fraction, fraction < 1 ? 99.9 : 100).toFixed(1)}%`;
}

/** Stands for a space in a feature. */
export const VISIBLE_SPACE = "␣";
