import { hasMinAgreement, readJson, RIDGE_TOLERANCE } from "../harness/answers.js";
import { ensureCorpus, readTexts } from "../harness/inputs.js";

const AUTHOR_COUNT = 10;
const INPUTS = "$SCRATCH/schmidt-train $SCRATCH/schmidt-test";

const getAuthor = ({ name }) => name.split("_")[0];

async function prepareCorpora(context) {
  const authors = [...new Set(readTexts(context, "german-short/test").map(getAuthor))].slice(0, AUTHOR_COUNT);
  for (const split of ["train", "test"]) {
    await ensureCorpus(context, `$SCRATCH/schmidt-${split}`, () =>
      readTexts(context, `german-short/${split}`)
        .filter((excerpt) => authors.includes(getAuthor(excerpt)))
        .map(({ name, text }) => [`${name}.txt`, text]),
    );
  }
}

function readPredictionLists(run) {
  const { experiments, ours: ridgeExperiment } = readJson(run);
  return [...experiments, ridgeExperiment].map(({ predictions }) => predictions);
}

export default [
  {
    name: "240 excerpts by 10 authors",
    prepare: prepareCorpora,
    args: `reproduce schmidt ${INPUTS} --format json`,
    readAnswer: readPredictionLists,
    peer: {
      program: "reproduce_schmidt.py",
      args: INPUTS,
      matches: (predictionLists, peerRun) =>
        readJson(peerRun).every((expected, i) => hasMinAgreement(predictionLists[i], expected, 1 - RIDGE_TOLERANCE)),
    },
  },
];
