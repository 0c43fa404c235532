// `burrows knn` against TiMBL.
import { writeFileSync } from "node:fs";
import { createRandom } from "../../test/support/random.js";
import { readJson } from "../harness/answers.js";
import { runBurrows } from "../harness/commands.js";
import { ensureInput } from "../harness/inputs.js";

const TIMBL_FLAGS = "-mN +v db+di";
/** Every sixth segment is a test row. */
const TEST_ROW_STRIDE = 6;

/** TiMBL classifies only the first `peerRowCount` test rows, and knn.py extrapolates its time to all of them. */
function defineClassification(trainPath, testPath, peerRowCount, target) {
  return {
    args: `knn -f ${trainPath} -t ${testPath} ${TIMBL_FLAGS}`,
    readAnswer: ({ stdout }) => stdout.split("\n"),
    peer: {
      program: "knn.py",
      args: `${trainPath} ${testPath} ${peerRowCount} ${TIMBL_FLAGS}`,
      getSeconds: (peerRun) => readJson(peerRun).seconds,
      matches: (lines, peerRun) => readJson(peerRun).lines.every((line, i) => line === lines[i]),
      target,
    },
  };
}

/** Returns a line in TiMBL's format for each 2,000-word segment: its word frequencies, then its author. */
function formatSegmentLines(context, corpus, mfw) {
  const { texts, counts } = JSON.parse(
    runBurrows(context, `count $CORPORA/${corpus} --segment 2000 --mfw ${mfw} --format json`),
  );
  return texts.map(({ author, tokens: tokenCount }, i) => {
    const frequencies = counts[i].map((count) => count / tokenCount);
    return `${frequencies.join(",")},${author.replace(/\P{L}+/gu, "-")}\n`;
  });
}

function defineSegmentCase(name, corpus, mfw, peerRowCount, target) {
  const [trainPath, testPath] = ["train", "test"].map((split) => `$SCRATCH/knn-${mfw}.${split}`);
  async function prepare(context) {
    const lines = formatSegmentLines(context, corpus, mfw);
    const writeSplit = (path, isTest) =>
      writeFileSync(path, lines.filter((_, i) => (i % TEST_ROW_STRIDE === 0) === isTest).join(""));
    await ensureInput(context, trainPath, (path) => writeSplit(path, false));
    await ensureInput(context, testPath, (path) => writeSplit(path, true));
  }
  return { name, prepare, ...defineClassification(trainPath, testPath, peerRowCount, target) };
}

/** The values are almost all distinct, so that leaving out a row changes the bins of every feature. */
function defineLeaveOneOutCase(rowCount, featureCount, classCount) {
  const dataPath = "$SCRATCH/knn-continuous.data";
  function writeRows(path) {
    const random = createRandom(1);
    const centers = Array.from({ length: classCount }, () => Array.from({ length: featureCount }, random));
    const lines = Array.from({ length: rowCount }, (_, i) => {
      const values = centers[i % classCount].map((center) => (center + random() + random()).toFixed(6));
      return `${values.join(",")},c${i % classCount}\n`;
    });
    writeFileSync(path, lines.join(""));
  }
  return {
    name: `leave-one-out on ${rowCount} × ${featureCount} floats`,
    prepare: (context) => ensureInput(context, dataPath, writeRows),
    ...defineClassification(dataPath, "leave_one_out", rowCount),
  };
}

export default [
  { job: "G", ...defineSegmentCase("975 × 4,871 rows of 500 words", "english", 500, 20, "500×") },
  defineSegmentCase("Federalist", "federalist/known", 100, 1000),
  defineLeaveOneOutCase(200, 100, 25),
];
