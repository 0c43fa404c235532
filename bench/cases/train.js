import { isClose, readJson, RIDGE_TOLERANCE } from "../harness/answers.js";
import { runBurrows } from "../harness/commands.js";

/** Model files differ between versions, so the answer is the held-out accuracy and the predictions for test excerpts. */
function readModelAnswer(run) {
  const args = "attribute $OUTPUT/trained.model $CORPORA/english-short/test --format json";
  const { heldOut, texts } = JSON.parse(runBurrows(run, args));
  return { accuracy: heldOut.accuracy, predictions: texts.map(({ predicted }) => predicted) };
}

function defineTraining(name, corpus) {
  return {
    name,
    args: `train $CORPORA/${corpus} -o $OUTPUT/trained.model`,
    readAnswer: readModelAnswer,
    peer: {
      program: "train.py",
      args: `$CORPORA/${corpus} $OUTPUT/trained.pickle`,
      matches: ({ accuracy }, peerRun) => isClose(accuracy, readJson(peerRun), { absolute: RIDGE_TOLERANCE }),
    },
  };
}

export default [
  { job: "O", ...defineTraining("75 novels", "english"), checkoutTarget: "2×, under 600 MB" },
  defineTraining("400 excerpts", "english-short/train"),
];
