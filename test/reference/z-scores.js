// Naive z-scores of texts whose words are separated by spaces.
import { fitZScore } from "./measures.js";

export const splitWords = ({ text }) => text.split(" ");

function countWords(tokens) {
  const counts = new Map();
  for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
  return counts;
}

/** Returns the `mfw` most frequent words of `tokenLists`, and a function from any list of tokens to its z-scores. */
export function fitZScores(tokenLists, mfw) {
  const totals = countWords(tokenLists.flat());
  const words = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a) || (a < b ? -1 : 1)).slice(0, mfw);
  const computeFrequencies = (tokens) => {
    const counts = countWords(tokens);
    return words.map((word) => (counts.get(word) ?? 0) / tokens.length);
  };
  const rows = tokenLists.map(computeFrequencies);
  const scalings = words.map((_, column) => fitZScore(rows.map((row) => row[column])));
  const computeZScores = (tokens) => computeFrequencies(tokens).map((frequency, column) => scalings[column](frequency));
  return { words, computeZScores };
}
