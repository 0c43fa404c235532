import { createReadStream } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { isClose, readOutputMatrix } from "../harness/answers.js";
import { SEGMENT_LENGTHS } from "../harness/inputs.js";

const buildArguments = (corpus, flags) => `distances $CORPORA/${corpus} ${flags} -o $OUTPUT/matrix.npy`;

/** baseline.py takes the same arguments as the command. */
function defineMatrix(name, corpus, flags, target) {
  const args = buildArguments(corpus, flags);
  const matches = (matrix, peerRun) => isClose(matrix, readOutputMatrix(peerRun));
  return {
    name,
    args,
    readAnswer: readOutputMatrix,
    peer: { program: "baseline.py", isExternal: true, args, matches, target },
  };
}

/** The matrix of 20,000 texts exceeds the 2 GiB limit of `readFileSync`. */
async function computeMatrixChecksum({ output }) {
  const stream = createReadStream(join(output, "matrix.npy"), { highWaterMark: 2 ** 22 });
  return String(await stream.reduce((checksum, chunk) => crc32(chunk, checksum), 0));
}

export default [
  { job: "C", ...defineMatrix("cosine, 5,846 texts", "english", "--segment 2000 --mfw 5000 --measure cosine", "4×") },
  {
    job: "D",
    ...defineMatrix("Burrows's Delta, 5,846 texts", "english", "--segment 2000 --mfw 5000 --measure burrows", "12×"),
  },
  defineMatrix("Federalist", "federalist/known", "--mfw 2000 --measure cosine"),
  ...["minkowski:0.5", "minkowski:1.3", "minkowski:3"].map((measure) =>
    defineMatrix(`${measure}, 1,700 texts`, "german", `--segment 5000 --mfw 500 --measure ${measure}`),
  ),
  defineMatrix("cosine on 200 dense columns, 8,900 texts", "german", "--segment 1000 --mfw 200 --measure cosine"),
  ...["2,000", "20,000"].map((textCount) => ({
    name: `scaling, ${textCount} texts`,
    args: buildArguments("english", `--segment ${SEGMENT_LENGTHS[textCount]} --mfw 1000`),
    readAnswer: computeMatrixChecksum,
  })),
];
