// Known and unknown texts from a directory of novels, for accuracy.js and the tests.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";

const KNOWN_AUTHOR_COUNT = 20;
/** An upper bound on the mean length of a word with its separator. */
const MAX_CHARACTERS_PER_WORD = 8;

/** Returns a map from each author to the paths of the novels, which are named author_title.txt. */
export function listNovelsByAuthor(directory) {
  const novelsByAuthor = new Map();
  for (const fileName of readdirSync(directory).sort()) {
    const [author] = fileName.split("_");
    novelsByAuthor.getOrInsert(author, []).push(join(directory, fileName));
  }
  return novelsByAuthor;
}

export function listAuthorsWithThreeNovels(novelsByAuthor) {
  return [...novelsByAuthor.keys()].filter((author) => novelsByAuthor.get(author).length === 3);
}

/** Returns `wordCount` consecutive words of a novel. `relativePosition` is 0 for its start and 1 for its end. */
export function readPassage(path, wordCount, relativePosition = 0.5) {
  const text = readFileSync(path, "utf8");
  const characterCount = MAX_CHARACTERS_PER_WORD * wordCount;
  const start = Math.floor(relativePosition * Math.max(0, text.length - characterCount));
  const words = text.slice(start, start + characterCount).match(/\p{L}[\p{L}\p{M}]*/gu);
  // The first word may be truncated.
  return words.slice(1, wordCount + 1);
}

/** Samples two known novels by each of 20 authors, and an unknown passage from another novel by every author. */
export function sampleVerificationProblem(novelsByAuthor, wordCount, seed) {
  const random = mersenne(seed);
  const shuffleItems = (items) => {
    const remainingItems = [...items];
    return items.map(() => remainingItems.splice(uniformInt(random, 0, remainingItems.length - 1), 1)[0]);
  };
  const shuffledNovels = new Map([...novelsByAuthor].map(([author, paths]) => [author, shuffleItems(paths)]));
  const known = shuffleItems(listAuthorsWithThreeNovels(novelsByAuthor))
    .slice(0, KNOWN_AUTHOR_COUNT)
    .flatMap((author) => shuffledNovels.get(author).slice(0, 2));
  const unknown = [...shuffledNovels].map(([name, paths]) => ({
    name,
    author: null,
    text: readPassage(paths.at(-1), wordCount).join(" "),
  }));
  return { known, unknown };
}
