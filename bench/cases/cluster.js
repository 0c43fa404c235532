import { createJsonMatcher, parseCsv, readJson } from "../harness/answers.js";
import { SEGMENT_LENGTHS } from "../harness/inputs.js";

function defineClustering(name, corpus, segmentLength = "") {
  return {
    name,
    args: `cluster $CORPORA/${corpus} --format json ${segmentLength && `--segment ${segmentLength}`}`,
    readAnswer: (run) => readJson(run).merges.at(-1).height,
    peer: {
      program: "cluster.py",
      args: `$CORPORA/${corpus} ${segmentLength}`,
      matches: createJsonMatcher({ absolute: 1e-6 }),
    },
  };
}

export default [
  defineClustering("Federalist", "federalist/known"),
  defineClustering("English novels", "english"),
  defineClustering("5,846 segments", "english", "2000"),
  ...["2,000", "20,000"].map((textCount) => ({
    name: `scaling, ${textCount} texts`,
    args: `cluster $CORPORA/english --segment ${SEGMENT_LENGTHS[textCount]} --mfw 1000`,
    readAnswer: ({ stdout }) => parseCsv(stdout),
  })),
];
