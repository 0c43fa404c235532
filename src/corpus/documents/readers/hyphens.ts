// Rejoins words that are hyphenated at a line break. The document's other words indicate whether the hyphen is the
// typesetter's or the author's.

const WORD_PATTERN = /[\p{L}\p{M}]+(?:[-‐⸗][\p{L}\p{M}]+)*/gu;
const HYPHEN_PATTERN = /[-‐⸗]/;
/** A hyphen before one of these German words usually stands for an omitted component, as in "Ein- und Ausgang". */
const CONJUNCTION_PATTERN = /^(und|oder)$/;
const MAX_WORD_LENGTH = 60;
/** By chance, about one in ten of an author's hyphens ends a line. A ratio above this indicates automatic hyphenation. */
const MAX_CHANCE_RATIO = 1 / 3;

class CountMap extends Map<string, number> {
  addCount(key: string, count = 1): void {
    this.set(key, this.getCount(key) + count);
  }

  getCount(key: string): number {
    return this.get(key) ?? 0;
  }
}

/** The lowercase word forms of a text that has no line breaks inside words. */
class HyphenationStats {
  hyphenCount = 0;
  /** `well-known` counts as itself, as `well` and as `known`. */
  readonly formCounts = new CountMap();
  /** For `well-` and `-known`: the number of hyphenated compounds with this component, minus that of closed compounds. */
  readonly hyphenScores = new CountMap();

  constructor(text: string) {
    const wordCounts = new CountMap();
    for (const word of text.toLowerCase().match(WORD_PATTERN) ?? []) wordCounts.addCount(word);
    for (const [word, count] of wordCounts) {
      word.split(HYPHEN_PATTERN).forEach((component, index, components) => {
        this.formCounts.addCount(component, count);
        if (index === 0) return;
        this.hyphenCount += count;
        this.formCounts.addCount(`${components[index - 1]}-${component}`, count);
        this.#addScore(components[index - 1], component, 1);
      });
    }
    for (const word of wordCounts.keys()) {
      for (let splitIndex = 2; splitIndex < word.length - 1 && word.length <= MAX_WORD_LENGTH; splitIndex++) {
        const [prefix, suffix] = [word.slice(0, splitIndex), word.slice(splitIndex)];
        if (this.formCounts.has(prefix) && this.formCounts.has(suffix)) this.#addScore(prefix, suffix, -1);
      }
    }
  }

  #addScore(prefix: string, suffix: string, score: number): void {
    this.hyphenScores.addCount(`${prefix}-`, score);
    this.hyphenScores.addCount(`-${suffix}`, score);
  }
}

/** Removes each line break inside a word. The hyphen is kept if it is likely to be the author's. */
export function rejoinHyphenatedWords(text: string, lineEnd = "\n"): string {
  // The groups are the hyphen, the text before it, and the text on the next line.
  const lineBreakPattern = new RegExp(
    String.raw`([-‐⸗\u00AD¬]) *${lineEnd}(?<=([\p{L}\p{M}‐-]{0,60}[\p{L}\p{M}]). *${lineEnd})(?=(\p{L}[\p{L}\p{M}‐-]*))`,
    "gu",
  );
  const lineBreaks = [...text.matchAll(lineBreakPattern)];
  if (lineBreaks.length === 0) return text;
  // The fragments around the breaks are excluded from the statistics.
  const unbrokenSpans = [...lineBreaks, undefined].map((nextBreak, index) => {
    const previousBreak = lineBreaks[index - 1];
    const start = previousBreak ? previousBreak.index + previousBreak[0].length + previousBreak[3].length : 0;
    return text.slice(start, nextBreak && nextBreak.index - nextBreak[2].length);
  });
  const { hyphenCount, formCounts, hyphenScores } = new HyphenationStats(unbrokenSpans.join(" "));
  const hasAutomaticHyphenation = lineBreaks.length > MAX_CHANCE_RATIO * hyphenCount;

  const isCompound = (textBefore: string, textAfter: string): boolean => {
    if (/\p{Ll}$/u.test(textBefore) && /^\p{Lu}/u.test(textAfter)) return true;
    const [prefixes, suffixes] = [textBefore, textAfter].map((fragment) =>
      fragment.toLowerCase().split(HYPHEN_PATTERN).filter(Boolean),
    );
    const [prefix, suffix] = [prefixes.at(-1)!, suffixes[0]];
    const hyphenatedCount = formCounts.getCount(`${prefix}-${suffix}`);
    const closedCount = formCounts.getCount(prefix + suffix);
    if (hyphenatedCount + closedCount > 0) return hyphenatedCount > closedCount;
    // Typesetters break a word that already has a hyphen only at a hyphen.
    if (!hasAutomaticHyphenation || prefixes.length + suffixes.length > 2) return true;
    return hyphenScores.getCount(`${prefix}-`) + hyphenScores.getCount(`-${suffix}`) > 0;
  };
  return text.replace(lineBreakPattern, (_, hyphen: string, textBefore: string, textAfter: string) => {
    if (!HYPHEN_PATTERN.test(hyphen)) return "";
    if (
      CONJUNCTION_PATTERN.test(textAfter) &&
      textBefore.length > 2 &&
      !formCounts.has((textBefore + textAfter).toLowerCase())
    )
      return "- ";
    return isCompound(textBefore, textAfter) ? "-" : "";
  });
}
