// Writes large results for the English novels in segments, and reads their table of counts, against Polars.
import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { tableFromIPC } from "@uwdata/flechette";
import { isClose } from "../harness/answers.js";
import { defineCountTable } from "../harness/inputs.js";

const SEGMENT_LENGTH = 2000;
const MFW = 5000;
const COUNT_FLAGS = `--segment ${SEGMENT_LENGTH} --mfw ${MFW}`;
const PRINTED_FEATURE_COUNT = 10;
const TAIL_BYTES = 2 ** 18;

function readTail(path) {
  const descriptor = openSync(path, "r");
  const tail = Buffer.alloc(TAIL_BYTES);
  readSync(descriptor, tail, 0, TAIL_BYTES, fstatSync(descriptor).size - TAIL_BYTES);
  closeSync(descriptor);
  return String(tail);
}

/** Returns the last `MFW` numbers in the last row of an Arrow, CSV or JSON table. */
function readLastRow(path) {
  if (path.endsWith(".arrow")) {
    const { children, numRows } = tableFromIPC(readFileSync(path));
    return children.slice(-MFW).map((column) => column.at(numRows - 1));
  }
  const lastNumericLine = readTail(path)
    .split("\n")
    .findLast((line) => /\d,\d+\S*$/.test(line.slice(-60)));
  return lastNumericLine
    .replace(/[\]}]+$/, "")
    .split(",")
    .slice(-MFW)
    .map((cell) => Number(cell.replace(/.*\[/, "")));
}

function defineWrite(name, analysis, extension) {
  const fileName = `table.${extension}`;
  const readAnswer = ({ output }) => readLastRow(join(output, fileName));
  return {
    name,
    args: `${analysis} $CORPORA/english ${COUNT_FLAGS} -o $OUTPUT/${fileName}`,
    readAnswer,
    peer: {
      program: "tables.py",
      args: `${analysis} $CORPORA/english ${SEGMENT_LENGTH} ${MFW} $OUTPUT/${fileName}`,
      matches: (row, peerRun) => row.length === MFW && isClose(row, readAnswer(peerRun), { absolute: 1e-10 }),
    },
  };
}

function defineRead(name, extension) {
  const { tablePath, prepare } = defineCountTable("english", COUNT_FLAGS, extension);
  return {
    name,
    prepare,
    args: `count ${tablePath} --mfw ${PRINTED_FEATURE_COUNT}`,
    // Removes the header, and the three label columns.
    readAnswer: ({ stdout }) => stdout.replace(/^.*\n/, "").replace(/^([^,\n]*,){3}/gm, ""),
    peer: {
      program: "tables.py",
      args: `read ${tablePath} ${PRINTED_FEATURE_COUNT}`,
      matches: (csv, { stdout }) => csv === stdout,
    },
  };
}

export default [
  defineWrite("write 5,846 × 5,846 distances, CSV", "distances", "csv"),
  defineWrite("write 5,846 × 5,846 distances, JSON", "distances", "json"),
  defineWrite("write 5,846 × 5,000 counts, CSV", "count", "csv"),
  defineWrite("write 5,846 × 5,000 counts, JSON", "count", "json"),
  defineWrite("write 5,846 × 5,000 counts, Arrow", "count", "arrow"),
  defineRead("read 5,846 × 5,000 counts, CSV", "csv"),
  defineRead("read 5,846 × 5,000 counts, Arrow", "arrow"),
  defineRead("read 5,846 × 5,000 counts, .npy", "npy"),
];
