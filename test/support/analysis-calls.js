// A small call of every analysis of texts, for the tests that treat all analyses alike.
import * as burrows from "../../src/api/index.ts";
import { generateTexts } from "./synthetic.js";

/** The words are lengthened, since collocations ignore short ones. */
export const knownTexts = generateTexts({
  authorCount: 3,
  textsPerAuthor: 4,
  wordCount: 1200,
  vocabularySize: 120,
}).map(({ text, ...labels }) => ({ ...labels, text: text.replace(/\bw/g, "word") }));
export const unknownTexts = [{ name: "letter", text: `${knownTexts[0].text} ${knownTexts[4].text}` }];

/** `needsWordOrder` marks the analyses that cannot run on a saved index. */
export const ANALYSIS_CALLS = {
  attribute: { options: { classifier: "delta" }, hasUnknownInput: true },
  cluster: {},
  collocations: { needsWordOrder: true },
  concordance: { options: { query: knownTexts[0].text.split(" ")[0] }, needsWordOrder: true },
  consensus: {},
  count: {},
  curve: { options: { repeats: 2 }, needsWordOrder: true },
  distances: {},
  evaluate: { options: { classifier: "delta" } },
  explain: {},
  neighbours: {},
  noise: { options: { repeats: 2 } },
  project: {},
  "reproduce-evert": { options: { repeats: 2 }, needsWordOrder: true },
  "reproduce-schmidt": { options: { minTexts: 3, texts: 4, authors: 3 }, needsWordOrder: true },
  rolling: { options: { window: 500, step: 200 }, hasUnknownInput: true },
  sweep: { options: { mfw: "30:120:30" } },
  verify: { hasUnknownInput: true, needsWordOrder: true },
  zeta: { options: { contrast: knownTexts[0].author, slice: 400 }, needsWordOrder: true },
};

/** Calls the library function of the analysis `name` on `corpus`, with its entry in ANALYSIS_CALLS if it has one. */
export function callAnalysis(name, corpus = knownTexts, extraOptions = {}) {
  const { options, hasUnknownInput } = ANALYSIS_CALLS[name] ?? {};
  const functionName = name.replace(/-(\w)/, (_, initial) => initial.toUpperCase());
  return { ...burrows }[functionName](corpus, ...(hasUnknownInput ? [unknownTexts] : []), {
    ...options,
    ...extraOptions,
  });
}
