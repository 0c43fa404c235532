import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sampleVerificationProblem, listNovelsByAuthor } from "../../bench/novels.js";
import { rolling, verify } from "../../src/api/index.ts";
import { getCorpusPath, SHARED_DIRECTORY } from "../support/shared.js";

const listNovels = (language) => listNovelsByAuthor(getCorpusPath(language));

/** Returns `wordCount` words from the middle of a novel. */
function readPassage(path, wordCount) {
  const text = readFileSync(path, "utf8");
  const start = Math.max(0, Math.floor(text.length / 2) - 5 * wordCount);
  return text
    .slice(start, start + 10 * wordCount)
    .match(/\p{L}+/gu)
    .slice(1, wordCount + 1);
}

describe.skipIf(!SHARED_DIRECTORY).each(["english", "german"])("on the %s novels", (language) => {
  /** The known texts are two novels by each of the first 20 authors who have three. */
  function selectKnownNovels() {
    const novels = listNovels(language);
    const authors = [...novels.keys()].filter((author) => novels.get(author).length === 3).slice(0, 20);
    return { novels, authors, known: authors.flatMap((author) => novels.get(author).slice(0, 2)) };
  }

  async function expectVerified({ known, unknown }) {
    const confirmations = (await verify(known, unknown)).verifications.filter(({ verdict }) => verdict === "same");
    expect(unknown).toHaveLength(25);
    expect(confirmations.filter(({ text, candidate }) => text === candidate).length).toBeGreaterThanOrEqual(15);
    expect(confirmations.filter(({ text, candidate }) => text !== candidate).length).toBeLessThanOrEqual(2);
  }

  test("verify confirms at least 15 of 20 true authors among 25, with at most 2 false positives", async () => {
    const { novels, known } = selectKnownNovels();
    const unknown = [...novels].map(([author, paths]) => ({
      name: author,
      author: null,
      text: readPassage(paths.at(-1), 10_000).join(" "),
    }));
    await expectVerified({ known, unknown });
  });

  // In English, samples 12 and 14 are hard for true authors, and 3 and 9 tend to give false positives.
  test.each([3, 9, 12, 14, 101, 102])("verify is as accurate on random sample %i of authors and novels", (seed) =>
    expectVerified(sampleVerificationProblem(listNovels(language), 10_000, seed)),
  );

  test("verify confirms a quarter of 1,000-word excerpts from known excerpts, and keeps false positives within the risk", async () => {
    const [known, unknown] = ["train", "test"].map((splitName) => getCorpusPath(`${language}-short`, splitName));
    const confirmations = (await verify(known, unknown)).verifications.filter(({ verdict }) => verdict === "same");
    const correctCount = confirmations.filter(({ text, candidate }) => text.startsWith(`${candidate}_`)).length;
    const textCount = readdirSync(unknown).length;
    expect(correctCount).toBeGreaterThan(textCount / 4);
    expect(confirmations.length - correctCount).toBeLessThan(textCount / 10);
  });

  test.each([
    [0, 1],
    [4, 9],
    [14, 7],
  ])(
    "rolling finds the boundary between unseen novels by authors %i and %i within a window",
    async (...authorIndices) => {
      const { novels, authors, known } = selectKnownNovels();
      const [from, to] = authorIndices.map((index) => authors[index]);
      const [firstPassage, secondPassage] = [
        readPassage(novels.get(from)[2], 22_000),
        readPassage(novels.get(to)[2], 17_000),
      ];
      const { changes } = await rolling(known, [
        { name: "spliced", text: [...firstPassage, ...secondPassage].join(" ") },
      ]);
      expect(changes).toMatchObject([{ from, to }]);
      expect(Math.abs(changes[0].at - firstPassage.length)).toBeLessThan(5000);
    },
  );
});

describe.skipIf(!SHARED_DIRECTORY)("on the Federalist, where Hamilton has 51 known papers and Madison 14", () => {
  const getFederalistPath = (name) => getCorpusPath("federalist", name);

  test("verify favors Madison for each disputed paper, confirms nobody else, and says that three authors are few", async () => {
    const notices = [];
    const { verifications } = await verify(getFederalistPath("known"), getFederalistPath("disputed"), {
      onNotice: (notice) => notices.push(notice),
    });
    const bestRows = verifications.filter((_, row) => row % 3 === 0);
    expect(bestRows.map(({ candidate }) => candidate)).toEqual(Array(12).fill("Madison"));
    expect(Math.min(...bestRows.map(({ log10LikelihoodRatio }) => log10LikelihoodRatio))).toBeGreaterThan(0.5);
    expect(verifications.filter(({ candidate, verdict }) => candidate !== "Madison" && verdict === "same")).toEqual([]);
    expect(notices.join(" ")).toMatch(/likelihood ratios are limited.*`impostors`/);
  });

  test("verify confirms nobody for Madison's essays if he is not among the known authors", async () => {
    const paths = readdirSync(getFederalistPath("known")).map((name) => getFederalistPath("known") + `/${name}`);
    const { madison, others } = Object.groupBy(paths, (path) => (path.includes("Madison") ? "madison" : "others"));
    const { verifications } = await verify(others, madison);
    expect(verifications).toHaveLength(2 * 14);
    expect(verifications.filter(({ verdict }) => verdict === "same")).toEqual([]);
  });

  test.each(["disputed", "joint"])("rolling attributes the %s papers to Madison", async (name) => {
    const { hands: segments } = await rolling(getFederalistPath("known"), getFederalistPath(name), {
      window: 1000,
      step: 100,
    });
    expect(segments).toMatchObject([{ author: "Madison" }]);
  });
});
