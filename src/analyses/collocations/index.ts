import { DEFAULT_MIN_WORD_LENGTH } from "../../features/blocks.ts";
import { selectionOptions, wordOptions } from "../../features/options.ts";
import { tokenizeCorpus } from "../../features/tables/tokens.ts";
import { pickTokenRules } from "../../features/token-rules.ts";
import type { Tabulable } from "../../features/types.ts";
import { defineOption } from "../../options/options.ts";
import { acceptInteger, acceptNumber, acceptOneOf } from "../../options/values.ts";
import { UsageError } from "../../utils/errors.ts";
import { sum } from "../../utils/lists.ts";
import { compareCodePoints } from "../../utils/strings.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import findCollocationsTask from "./find-collocations.task.ts";
import { computeCriticalScore, STATISTIC_CODES, STATISTICS } from "./statistics.ts";
import type { CollocationsResult } from "./types.ts";

/** PMI is highest for words that occur once, so it needs a minimum count (Church and Hanks 1990). */
const PMI_MIN_COUNT = 5;
const SAMPLES_PER_MS = 200_000;
/** Bounds the memory of one shard. */
const MAX_SAMPLES_PER_SHARD = 2 ** 24;

export default defineAnalysis({
  name: "collocations",
  summary: "Rank the words that occur together more often than chance.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options: {
    top: defineOption(acceptInteger(1, 1_000_000), "number of collocations to list", 100),
    statistic: defineOption(acceptOneOf(STATISTICS), "score to rank by: t, log-likelihood or pmi", "t"),
    length: defineOption(acceptInteger(2, 3), "number of words in a collocation: 2 or 3", 2),
    window: defineOption(acceptInteger(1, 100), "pair each word with this many following words", 1),
    minLength: defineOption(
      acceptInteger(1),
      "minimum number of letters in the first and last word",
      DEFAULT_MIN_WORD_LENGTH,
    ),
    minCount: defineOption(
      acceptInteger(1),
      `minimum number of occurrences (default: ${PMI_MIN_COUNT} for pmi, otherwise 1)`,
    ),
    alpha: defineOption(acceptNumber(1e-9, 0.5), "keep only collocations significant at this level, such as 0.005"),
    stopwords: { ...selectionOptions.stopwords, help: "words that a collocation may not start or end with" },
    ...wordOptions,
  },
  examples: [
    "burrows collocations articles --keep hyphens --alpha 0.005",
    "burrows collocations novels --min-length 1 --stopwords stop.txt --statistic log-likelihood --window 4",
    "burrows collocations novels --length 3 -o triples.csv",
  ],
  tasks: [findCollocationsTask],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [Tabulable], settings, job): Promise<CollocationsResult> {
    const { top, statistic, length, window, minLength, alpha, stopwords } = settings;
    const { minCount = statistic === "pmi" ? PMI_MIN_COUNT : 1 } = settings;
    if (length > 2 && window > 1)
      throw new UsageError("`window` applies only to pairs. Omit it, or use `length: 2`.", {
        code: "CONFLICTING_OPTIONS",
      });
    if (alpha !== undefined && statistic === "pmi") {
      throw new UsageError(
        "`alpha` needs a significance test, which pmi is not. Use `minCount`, or another `statistic`.",
        {
          code: "CONFLICTING_OPTIONS",
        },
      );
    }
    const minScore = alpha === undefined || statistic === "pmi" ? 0 : computeCriticalScore(statistic, alpha);

    const { texts, vocabulary, tokens, starts } = await tokenizeCorpus(corpus, settings, job);
    const authorNames = [...new Set(texts.flatMap(({ author }) => author ?? []))];
    const textsByAuthor = new Map([...authorNames, null].map((author) => [author, [] as number[]]));
    texts.forEach(({ author }, index) => textsByAuthor.get(author)!.push(index));

    const sampleCount = tokens.length * window;
    const shardCount = Math.max(job.engine.threads, Math.ceil(sampleCount / MAX_SAMPLES_PER_SHARD));
    const wordLists = { stopwords, rules: pickTokenRules(settings) };
    const phraseRules = { phraseLength: length, windowSize: window, minWordLength: minLength, wordLists };
    const scoring = { statistic: STATISTIC_CODES[statistic], minCount, minScore, maxResultCount: top };
    const threadResults = await job.run(
      findCollocationsTask,
      { vocabulary, tokens, starts, textGroups: [...textsByAuthor.values()], shardCount, ...phraseRules, ...scoring },
      { stage: "pairing", itemCount: shardCount, estimatedMs: sampleCount / SAMPLES_PER_MS },
    );
    const collocations = threadResults
      .flat()
      .sort((a, b) => b.score - a.score || compareCodePoints(a.words, b.words))
      .slice(0, top);
    if (collocations.length === 0)
      job.emitNotice("No collocation passes the filters. Lower `minLength` or `minCount`.");

    const authors = authorNames.map((author, index) => {
      const counts = collocations.map(({ byAuthor }) => byAuthor[index]).filter((count) => count > 0);
      return { author, used: counts.length, occurrences: sum(counts) };
    });
    return { statistic, collocations, authors };
  },
});
