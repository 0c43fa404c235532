// burrows starts from the texts, and scikit-learn from a table of counts.
import { createJsonMatcher, parseCsv, readJson } from "../harness/answers.js";
import { defineCountTable, SEGMENT_LENGTHS } from "../harness/inputs.js";

function defineSearch(name, corpus, flags) {
  const { tablePath, prepare } = defineCountTable(corpus, flags);
  return {
    name,
    prepare,
    args: `neighbours $CORPORA/${corpus} ${flags} --format json`,
    readAnswer: (run) => readJson(run).neighbours.flat(),
    peer: { program: "neighbours.py", args: tablePath, matches: createJsonMatcher() },
  };
}

export default [
  defineSearch("Federalist", "federalist/known", "--segment 1000 --mfw 200"),
  defineSearch("5,846 × 5,000", "english", "--segment 2000 --mfw 5000"),
  defineSearch("100,000 × 50", "english", "--segment 117 --mfw 50"),
  ...["2,000", "20,000"].map((textCount) => ({
    name: `scaling, ${textCount} texts`,
    args: `neighbours $CORPORA/english --segment ${SEGMENT_LENGTHS[textCount]} --mfw 1000`,
    readAnswer: ({ stdout }) => parseCsv(stdout),
  })),
];
