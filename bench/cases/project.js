// burrows starts from the texts, and scikit-learn from a table of counts.
import { createJsonMatcher, parseCsv, readJson } from "../harness/answers.js";
import { defineCountTable, SEGMENT_LENGTHS } from "../harness/inputs.js";

function defineProjection(name, corpus, flags) {
  const { tablePath, prepare } = defineCountTable(corpus, flags);
  return {
    name,
    prepare,
    args: `project $CORPORA/${corpus} ${flags} --format json`,
    readAnswer: (run) => readJson(run).axes.map(({ variance }) => variance),
    // The peer's randomized solver is approximate.
    peer: { program: "project.py", args: tablePath, matches: createJsonMatcher({ relative: 1e-3 }) },
  };
}

export default [
  defineProjection("Federalist", "federalist/known", "--segment 1000 --mfw 200"),
  defineProjection("5,846 × 5,000", "english", "--segment 2000 --mfw 5000"),
  ...["2,000", "20,000"].map((textCount) => ({
    name: `scaling, ${textCount} texts`,
    args: `project $CORPORA/english --segment ${SEGMENT_LENGTHS[textCount]} --mfw 1000`,
    readAnswer: ({ stdout }) => parseCsv(stdout),
  })),
];
