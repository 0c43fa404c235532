import { hasMinAgreement, readJson } from "../harness/answers.js";

/** The peer runs classic impostor rounds with another random generator, so near ties can be resolved differently. */
const MIN_AGREEMENT = 0.7;

/** The rows of each text are sorted, with the best candidate first. */
function readBestCandidates(run) {
  const { verifications } = readJson(run);
  return verifications.filter(({ text }, i) => text !== verifications[i - 1]?.text).map(({ candidate }) => candidate);
}

function defineVerification(name, known, unknown) {
  const inputs = `$CORPORA/${known} $CORPORA/${unknown}`;
  return {
    name,
    args: `verify ${inputs} --method impostors --format json`,
    readAnswer: readBestCandidates,
    peer: {
      program: "verify.py",
      args: inputs,
      matches: (candidates, peerRun) => hasMinAgreement(candidates, readJson(peerRun), MIN_AGREEMENT),
    },
  };
}

const PAN_SUBSETS = ["du_essays", "du_reviews", "en_essays", "en_novels", "gr_articles", "sp_articles"];

export default [
  ...PAN_SUBSETS.map((subset) => ({ name: `PAN 2014, ${subset}`, args: `verify --pairs $CORPORA/pan14/${subset}` })),
  { name: "likelihood ratios, one novel, 75 known", args: "verify $CORPORA/english $CORPORA/english/hardy_tess.txt" },
  defineVerification("12 essays, 70 known", "federalist/known", "federalist/disputed"),
  defineVerification("one novel, 75 known", "english", "english/hardy_tess.txt"),
  defineVerification("200 excerpts, 75 known novels", "english", "english-short/test"),
];
