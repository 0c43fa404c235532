import { isInAgreement } from "../../test/support/agreement.js";
import { parseCsv } from "../harness/answers.js";
import { SEGMENT_LENGTHS } from "../harness/inputs.js";

const METHOD_GRID =
  "--measure minkowski:0.5,minkowski:1,minkowski:2,minkowski:4,angular --transform none,clamp:2,ternary --norm none,l1,l2";

function defineSweep(name, corpus, flags = "") {
  return { name, args: `sweep $CORPORA/${corpus} ${flags}`, readAnswer: ({ stdout }) => parseCsv(stdout) };
}

/** baseline.py takes the same arguments as the command. */
function withPeer(sweepCase, target) {
  const matches = (rows, { stdout }) => isInAgreement(rows, parseCsv(stdout));
  return { ...sweepCase, peer: { program: "baseline.py", isExternal: true, args: sweepCase.args, matches, target } };
}

const LORENTZIAN = "sum(log(1+abs(a-b)))";

/** variants.py takes the same arguments, without the command's name, and has a name for each formula. */
function withVariantsPeer(sweepCase, target) {
  const args = sweepCase.args.replace("sweep ", "").replace(LORENTZIAN, "lorentzian");
  const matches = (rows, { stdout }) => isInAgreement(rows, parseCsv(stdout.replaceAll("lorentzian", LORENTZIAN)));
  return { ...sweepCase, peer: { program: "variants.py", isExternal: true, args, matches, target } };
}

export default [
  { job: "A", ...withPeer(defineSweep("450 scores", "english"), "10×") },
  { job: "B", ...withPeer(defineSweep("6,750 scores", "english", METHOD_GRID), "25×") },
  { job: "E", ...withPeer(defineSweep("1,138 texts", "english", "--segment 10000"), "8×") },
  {
    job: "I",
    ...defineSweep("70 essays, against an empty Node", "federalist/known"),
    peer: { program: "node", args: "-e 0", target: "0.33×" },
  },
  {
    job: "J",
    ...withVariantsPeer(
      defineSweep("two Delta variants", "english", "--measure jensen-shannon,rank-turbulence:1"),
      "3×",
    ),
  },
  {
    job: "K",
    ...withVariantsPeer(
      defineSweep("a formula, 1,138 texts", "english", `--segment 10000 --measure ${LORENTZIAN}`),
      "5×",
    ),
  },
  withVariantsPeer(defineSweep("a formula, Federalist", "federalist/known", `--measure ${LORENTZIAN}`)),
  withVariantsPeer(
    defineSweep(
      "German segments, rank turbulence",
      "german",
      "--segment 30000 --mfw 500,1000 --measure rank-turbulence:0.5",
    ),
  ),
  { job: "M", ...defineSweep("5,846 texts", "english", "--segment 2000"), checkoutTarget: "2×, in no more memory" },
  withPeer(defineSweep("Federalist", "federalist/known")),
  withPeer(defineSweep("1,700 German segments, with a norm", "german", "--segment 5000 --mfw 200:1000:200 --norm l2")),
  ...["200", "2,000"].map((textCount) =>
    defineSweep(`scaling, ${textCount} texts`, "english", `--segment ${SEGMENT_LENGTHS[textCount]} --mfw 100:1000:100`),
  ),
];
