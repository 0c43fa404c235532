// Selects and splits the texts, as in section 3.1.1 of the paper.
import { openCorpus } from "../../corpus/sources/open.ts";
import { corpusOptions } from "../../corpus/options.ts";
import type { CorpusInput, TextInfo } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { countSources } from "../../features/counting/count-sources.ts";
import { tableOptions, type TableSettings } from "../../features/options.ts";
import { labelCounts } from "../../features/tables/tabulate.ts";
import { defineOption, mentionOption, resolveOptions, seedOption, type Settings } from "../../options/options.ts";
import { acceptInteger } from "../../options/values.ts";
import { InputError, UsageError } from "../../utils/errors.ts";
import { formatCount, formatList } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import { Random } from "../../utils/random.ts";
import { type DocumentContent, readContents } from "../shared/contents.ts";

export const splitOptions = {
  authors: defineOption(acceptInteger(2), "number of authors to select, by descending mean text length", 10),
  minTexts: defineOption(acceptInteger(3), "exclude authors with fewer texts", 15),
  maxTexts: defineOption(acceptInteger(3), "exclude authors with more texts", 30),
  texts: defineOption(
    acceptInteger(3),
    "number of each author's longest texts to use, a third of them for testing",
    18,
  ),
  seed: seedOption,
  ...corpusOptions,
};

type SplitSettings = Settings<typeof splitOptions>;

/** The paper's tokenization: lower case, with hyphens and without punctuation. */
export const PAPER_TOKENIZATION = resolveOptions(tableOptions, { keep: "hyphens" });

interface Article {
  info: TextInfo & { author: string };
  wordCount: number;
  /** Its index among the documents of its corpus. */
  documentIndex: number;
}

/** The content is kept because each classifier tokenizes it differently. */
type LoadedArticle = Article & { content: DocumentContent };

/** Counts the words of each labeled text, and loads the texts that `selectArticles` returns, in corpus order. */
async function loadArticles(
  input: CorpusInput,
  splitSettings: SplitSettings,
  job: Job,
  selectArticles = (articles: Article[]) => articles,
): Promise<LoadedArticle[]> {
  const settings: TableSettings = { ...PAPER_TOKENIZATION, ...splitSettings };
  const corpus = await openCorpus(input, settings, job);
  if (corpus.kind !== "texts")
    throw new InputError(
      "These experiments need the words in their order, which a table or an index lacks. Pass the texts.",
    );
  const counts = await countSources(corpus.sources, settings, job, { getRequestedFeatures: () => 1 });
  const { texts } = await labelCounts(counts, settings, job);
  const articles = counts.documents
    .flatMap((document, documentIndex) =>
      document.tokenCount > 0 ? [{ wordCount: document.tokenCount, documentIndex }] : [],
    )
    .map((document, row) => ({ ...document, info: texts[row] }))
    .filter((article): article is Article => article.info.author !== null);
  if (articles.length === 0)
    throw new InputError("No text has an author. Name files as author_title.txt, or set `metadata`.");
  if (articles.length < texts.length)
    job.emitNotice(`Excluded ${formatCount(texts.length - articles.length, "text")} without an author.`);

  const articlesByIndex = new Map(selectArticles(articles).map((article) => [article.documentIndex, article]));
  const documents = await readContents(corpus.sources, settings, job, (documentIndex) =>
    articlesByIndex.has(documentIndex),
  );
  return documents.map((document) => ({ ...articlesByIndex.get(document.documentIndex)!, content: document.content }));
}

export function groupByAuthor<T extends Article>(articles: readonly T[]): Map<string, T[]> {
  return Map.groupBy(articles, ({ info }) => info.author);
}

export function countWords(articles: readonly Article[]): number {
  return sum(articles.map(({ wordCount }) => wordCount));
}

/** Steps 1 to 3 of the paper's algorithm 1. */
function selectLongestTexts(articles: Article[], settings: SplitSettings, job: Job): Article[] {
  const { authors: authorCount, minTexts, maxTexts, texts: textsPerAuthor } = settings;
  const groups = [...groupByAuthor(articles).values()];
  const eligibleGroups = groups.filter(({ length }) => length >= minTexts && length <= maxTexts);
  const eligibleSummary = `${formatCount(eligibleGroups.length, "author has", "authors have")} ${minTexts} to ${maxTexts} texts`;
  if (eligibleGroups.length < 2) {
    const textCounts = [...new Set(groups.map(({ length }) => length))].sort((a, b) => b - a).map(String);
    throw new InputError(
      `${eligibleSummary}, and at least 2 are needed. The authors have ${formatList(textCounts, "or", 5)} texts. ` +
        "Change `minTexts` or `maxTexts`, or pass a test corpus.",
    );
  }
  if (eligibleGroups.length < authorCount)
    job.emitNotice(`\`authors\` is ${authorCount}, but only ${eligibleSummary}, so all of those are used.`);
  return eligibleGroups
    .sort((a, b) => countWords(b) / b.length - countWords(a) / a.length)
    .slice(0, authorCount)
    .flatMap((group) => group.sort((a, b) => b.wordCount - a.wordCount).slice(0, textsPerAuthor));
}

/**
 * With `testCorpus`, returns all texts of both corpora. Otherwise selects texts as the paper does and splits their
 * works at random.
 */
export async function loadSplit(
  corpus: CorpusInput,
  testCorpus: CorpusInput | undefined,
  settings: SplitSettings,
  job: Job,
): Promise<[trainingArticles: LoadedArticle[], testArticles: LoadedArticle[]]> {
  if (testCorpus !== undefined)
    return [await loadArticles(corpus, settings, job), await loadArticles(testCorpus, settings, job)];
  if (settings.minTexts > settings.maxTexts) {
    throw new UsageError(
      `${mentionOption("minTexts", settings.minTexts)} is above ${mentionOption("maxTexts", settings.maxTexts)}. Raise \`maxTexts\`.`,
      { code: "CONFLICTING_OPTIONS" },
    );
  }
  const articles = await loadArticles(corpus, settings, job, (candidates) =>
    selectLongestTexts(candidates, settings, job),
  );
  const heldOutWorks = new Set(
    [...groupByAuthor(articles).values()].flatMap((group, authorId) => {
      const works = [...new Set(group.map(({ info }) => info.work))];
      return new Random(settings.seed, authorId).sample(works, Math.round(works.length / 3));
    }),
  );
  if (heldOutWorks.size === 0) {
    throw new InputError(
      `No author has two works, so none can be held out. Pass a test corpus, or set ${mentionOption("works", "files")} if each file is a work.`,
    );
  }
  const isHeldOut = ({ info }: Article): boolean => heldOutWorks.has(info.work);
  return [articles.filter((article) => !isHeldOut(article)), articles.filter(isHeldOut)];
}
