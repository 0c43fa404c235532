import { createJsonMatcher, readJson } from "./answers.js";

/**
 * Defines an analysis with default options on a small and a large corpus. The peer `program` takes the corpus, and prints
 * as JSON what `extractAnswer(result)` returns, to within the absolute `tolerance`.
 */
export function defineCorpusPair({ command, program, extractAnswer, tolerance }) {
  return Object.entries({ Federalist: "federalist/known", "English novels": "english" }).map(([name, corpus]) => ({
    name,
    args: `${command} $CORPORA/${corpus} --format json`,
    readAnswer: (run) => extractAnswer(readJson(run)),
    peer: { program, args: `$CORPORA/${corpus}`, matches: createJsonMatcher({ absolute: tolerance }) },
  }));
}
