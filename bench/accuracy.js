// node bench/accuracy.js verify|rolling DIRECTORY [OPTIONS]: the accuracy figures of docs/verification.md.
// DIRECTORY holds novels named author_title.txt, three by most authors. OPTIONS is JSON for the library call.
import { rolling, verify } from "../dist/index.js";
import { computeMean } from "./harness/statistics.js";
import { sampleVerificationProblem, listAuthorsWithThreeNovels, listNovelsByAuthor, readPassage } from "./novels.js";

const SAMPLE_COUNT = 24;
/** The defaults, except the threshold for `same`, were tuned on samples with lower seeds. */
const FIRST_SEED = 101;
const WINDOW_LENGTH = 5000;

const [analysis, directory, optionsJson = "{}"] = process.argv.slice(2);
const options = JSON.parse(optionsJson);
const novelsByAuthor = listNovelsByAuthor(directory);

async function scoreVerificationSample(wordCount, seed) {
  const { known, unknown } = sampleVerificationProblem(novelsByAuthor, wordCount, seed);
  const { verifications, calibrations } = await verify(known, unknown, options);
  const countVerdicts = (isSameAuthor, verdict) =>
    verifications.filter((row) => (row.text === row.candidate) === isSameAuthor && row.verdict === verdict).length;
  return [
    countVerdicts(true, "same"),
    countVerdicts(true, "different"),
    countVerdicts(false, "same"),
    countVerdicts(false, "different"),
    calibrations[0].auc,
  ];
}

async function measureVerifyAccuracy() {
  console.log(
    "| Passage words | Same author: same | Same author: different | Different author: same | Different author: different | AUC |",
  );
  for (const wordCount of [10_000, 3000, 1000]) {
    const samples = [];
    for (let i = 0; i < SAMPLE_COUNT; i++) samples.push(await scoreVerificationSample(wordCount, FIRST_SEED + i));
    const cells = samples[0].map((_, column) => {
      const values = samples.map((scores) => scores[column]);
      const [mean, min, max] = [computeMean(values), Math.min(...values), Math.max(...values)];
      return Number.isInteger(min) ? `${mean.toFixed(1)} (${min}–${max})` : mean.toFixed(2);
    });
    console.log(`| ${[wordCount, ...cells].join(" | ")} |`);
  }
}

/** Two novels by each author are known. The third is analyzed unchanged, and spliced with a novel by another author. */
async function measureRollingAccuracy() {
  const authors = listAuthorsWithThreeNovels(novelsByAuthor);
  const known = authors.flatMap((author) => novelsByAuthor.get(author).slice(0, 2));
  const analyzeSplice = (...passages) =>
    rolling(known, [{ name: "spliced", text: passages.flat().join(" ") }], options);
  const successCounts = { changePointFound: 0, bothAuthorsCorrect: 0, noFalseChangePoint: 0, insertionFound: 0 };
  for (const [i, author] of authors.entries()) {
    const secondAuthor = authors[(i + 7) % authors.length];
    const [firstNovel, secondNovel] = [author, secondAuthor].map((name) => novelsByAuthor.get(name)[2]);
    const firstPassage = readPassage(firstNovel, 30_000);
    const { changes } = await analyzeSplice(firstPassage, readPassage(secondNovel, 30_000));
    const nearbyChanges = changes.filter((change) => Math.abs(change.at - firstPassage.length) <= WINDOW_LENGTH);
    const { hands: segments } = await analyzeSplice(
      readPassage(firstNovel, 15_000, 0),
      readPassage(secondNovel, 7000),
      readPassage(firstNovel, 15_000, 1),
    );
    successCounts.changePointFound += nearbyChanges.length > 0;
    successCounts.bothAuthorsCorrect += nearbyChanges.some(({ from, to }) => from === author && to === secondAuthor);
    successCounts.noFalseChangePoint += (await rolling(known, firstNovel, options)).changes.length === 0;
    successCounts.insertionFound += segments.some(
      ({ start, end }) => start > 15_000 - WINDOW_LENGTH && end < 22_000 + WINDOW_LENGTH,
    );
  }
  console.log(`Of ${authors.length} authors:`, successCounts);
}

await { verify: measureVerifyAccuracy, rolling: measureRollingAccuracy }[analysis]();
