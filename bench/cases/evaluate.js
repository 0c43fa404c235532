import { createJsonMatcher, parseCsv, RIDGE_TOLERANCE } from "../harness/answers.js";

function defineEvaluation(name, corpus, classifiers) {
  return {
    name,
    args: `evaluate $CORPORA/${corpus} --classifier ${classifiers}`,
    readAnswer: ({ stdout }) =>
      Object.fromEntries(parseCsv(stdout).map(({ classifier, accuracy }) => [classifier, accuracy])),
    peer: {
      program: "evaluate.py",
      args: `$CORPORA/${corpus} ${classifiers}`,
      matches: createJsonMatcher({ absolute: RIDGE_TOLERANCE }),
    },
  };
}

const GRID_ARGS = "evaluate $CORPORA/english-short --label name --classifier ridge,delta,centroid --features words";

const readCorrectCounts = ({ stdout }) =>
  parseCsv(stdout).flatMap(({ mfw = 5000, correct }) => (Number(mfw) === 5000 ? correct : []));

export default [
  {
    job: "L",
    name: "50 MFW sizes, against the largest alone",
    args: `${GRID_ARGS} --mfw 100:5000:100`,
    readAnswer: readCorrectCounts,
    peer: {
      program: "burrows",
      args: `${GRID_ARGS} --mfw 5000`,
      matches: (counts, run) => counts.join() === readCorrectCounts(run).join(),
      target: "0.2×",
    },
  },
  defineEvaluation("70 essays", "federalist/known", "ridge"),
  defineEvaluation("400 excerpts, four classifiers", "english-short/train", "ridge,delta,centroid,knn"),
];
