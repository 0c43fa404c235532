import { Engine } from "../../src/engine/engine.ts";
import { createRandom } from "./random.js";

export { createRandom };

const toWord = (number) =>
  `w${[...number.toString(26)].map((digit) => String.fromCharCode(97 + parseInt(digit, 26))).join("")}`;

/** Returns texts of synthetic words with Zipf frequencies, which each author scales by a random factor within 1 ± `style`. */
export function generateTexts({
  authorCount = 4,
  textsPerAuthor = 3,
  wordCount = 1500,
  vocabularySize = 400,
  style = 0.8,
  seed = 1,
} = {}) {
  const random = createRandom(seed);
  return Array.from({ length: authorCount }, (_, author) => {
    let total = 0;
    const cumulativeWeights = Array.from(
      { length: vocabularySize },
      (_, rank) => (total += (1 + style * (2 * random() - 1)) / (rank + 1)),
    );
    const drawWord = (quantile) => toWord(cumulativeWeights.findIndex((bound) => quantile < bound));
    return Array.from({ length: textsPerAuthor }, (_, title) => ({
      name: `a${toWord(author)}_t${toWord(title)}`,
      author: `a${toWord(author)}`,
      text: Array.from({ length: wordCount }, () => drawWord(random() * total)).join(" "),
    }));
  }).flat();
}

/** Converts texts to files for `createTempDirectory`. */
export const toFiles = (texts) => Object.fromEntries(texts.map(({ name, text }) => [`${name}.txt`, text]));

/** Returns the results of `callback` on engines of 1, 2 and 5 threads that send even the smallest job to their workers. */
export async function runOnEachThreadCount(callback) {
  const results = [];
  for (const threads of [1, 2, 5]) {
    const engine = new Engine({ threads, inlineBelowMs: 0 });
    results.push(await callback(engine).finally(() => engine.close()));
  }
  return results;
}
