import { createJsonMatcher, readJson } from "../harness/answers.js";

/** Returns the number of splits in the consensus tree, and the number of edges in the network. */
function readSplitAndEdgeCounts(run) {
  const { tree, texts, edges } = readJson(run);
  return [tree.length - texts.length - 1, edges.length];
}

function defineConsensus(name, corpus, mfwRange, segmentLength = "") {
  return {
    name: `${name}, MFW ${mfwRange}`,
    args: `consensus $CORPORA/${corpus} --mfw ${mfwRange} --format json ${segmentLength && `--segment ${segmentLength}`}`,
    readAnswer: readSplitAndEdgeCounts,
    peer: {
      program: "consensus.py",
      args: `$CORPORA/${corpus} ${mfwRange} ${segmentLength}`,
      matches: createJsonMatcher(),
    },
  };
}

export default [
  defineConsensus("Federalist", "federalist/known", "200:2000:200"),
  defineConsensus("English novels", "english", "200:2000:200"),
  defineConsensus("1,138 segments", "english", "100:5000:100", "10000"),
];
