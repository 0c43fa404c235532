import { hasMinAgreement, parseCsv, readJson, RIDGE_TOLERANCE } from "../harness/answers.js";
import { runBurrows } from "../harness/commands.js";
import { computeMean } from "../harness/statistics.js";

const ENGLISH_KNOWN = "$CORPORA/english-short/train";
const ENGLISH_UNKNOWN = "$CORPORA/english-short/test";

const readPredictions = ({ stdout }) => parseCsv(stdout).map(({ author, predicted }) => ({ author, predicted }));

function defineAttribution(name, inputs, peerInputs = inputs) {
  const matches = (rows, peerRun) =>
    hasMinAgreement(
      rows.map(({ predicted }) => predicted),
      readJson(peerRun),
      1 - RIDGE_TOLERANCE,
    );
  return {
    name,
    args: `attribute ${inputs}`,
    readAnswer: readPredictions,
    peer: { program: "attribute.py", args: peerInputs, matches },
  };
}

export default [
  {
    job: "H",
    name: "200 excerpts, against a linear SVM",
    args: `attribute ${ENGLISH_KNOWN} ${ENGLISH_UNKNOWN}`,
    readAnswer: readPredictions,
    peer: {
      program: "svm.py",
      isExternal: true,
      args: `${ENGLISH_KNOWN} ${ENGLISH_UNKNOWN}`,
      matches: (rows, { stdout }) =>
        computeMean(rows.map(({ author, predicted }) => Number(author === predicted))) > parseCsv(stdout)[0].accuracy,
      target: "10×, more accurate",
    },
  },
  defineAttribution("12 essays, 70 known", "$CORPORA/federalist/known $CORPORA/federalist/disputed"),
  defineAttribution("192 German excerpts, 384 known", "$CORPORA/german-short/train $CORPORA/german-short/test"),
  {
    ...defineAttribution(
      "200 excerpts, with a saved model",
      `$OUTPUT/english.model ${ENGLISH_UNKNOWN}`,
      `${ENGLISH_KNOWN} ${ENGLISH_UNKNOWN} $SCRATCH/english-short.pickle`,
    ),
    prepare: (context) => runBurrows(context, `train ${ENGLISH_KNOWN} -o $OUTPUT/english.model`),
  },
];
