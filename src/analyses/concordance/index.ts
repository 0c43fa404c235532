// Keyword in context: every occurrence of a feature, found in the same tokens as its counts.
import { estimateReadMs } from "../../corpus/documents/read.ts";
import { labelTexts } from "../../corpus/labels/assign.ts";
import { selectReadSettings } from "../../corpus/options.ts";
import { openCorpus } from "../../corpus/sources/open.ts";
import type { CorpusInput, Source } from "../../corpus/types.ts";
import { omitIncludedSources, validateDocuments } from "../../corpus/validation.ts";
import type { Job } from "../../engine/job.ts";
import { batchSources } from "../../features/counting/source-batches.ts";
import { featureBlocksType, wordOptions } from "../../features/options.ts";
import { describeCorpus, isFrequencyTable } from "../../features/tables/tabulate.ts";
import { findExcludedTexts } from "../../features/tables/where.ts";
import { pickTokenRules, shouldFoldTypography } from "../../features/token-rules.ts";
import { defineOption } from "../../options/options.ts";
import { acceptStringList } from "../../options/string-list.ts";
import { acceptInteger } from "../../options/values.ts";
import { InputError, UsageError } from "../../utils/errors.ts";
import { sum } from "../../utils/lists.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { buildQueryResults } from "./results.ts";
import { listPatterns, parseQueries } from "./queries.ts";
import searchTask, {
  assertOccurrenceCountWithinLimit,
  type SearchedDocument,
  type SearchInput,
} from "./search.task.ts";
import type { ConcordanceResult } from "./types.ts";

const MAX_QUERY_COUNT = 100;
const MS_PER_SOURCE = 0.03;
const BYTES_PER_MS = 300_000;

const options = {
  query: defineOption(
    acceptStringList("TEXT"),
    "the word, phrase or character n-gram to find, such as chars:3=ing; may be repeated",
  ),
  context: defineOption(acceptInteger(0, 1000), "number of characters on each side of a match", 40),
  features: defineOption(featureBlocksType, "as for burrows count: with chars:N, a query is characters", "words"),
  ...wordOptions,
};

/** Returns the documents in the order of their sources. */
async function searchSources(
  sources: readonly Source[],
  input: Omit<SearchInput, "batches">,
  job: Job,
): Promise<SearchedDocument[]> {
  const costsMs = sources.map((source) => MS_PER_SOURCE + estimateReadMs(source) + source.size / BYTES_PER_MS);
  const batches = batchSources(sources, costsMs, input.symbolSettings.corpusBytes / job.engine.threads);
  const plan = { stage: "searching", itemCount: batches.length, estimatedMs: sum(costsMs) };
  const documents = (await job.run(searchTask, { ...input, batches }, plan)).flat();
  const textSources = omitIncludedSources(sources, documents);
  if (textSources.length < sources.length) return searchSources(textSources, input, job);
  assertOccurrenceCountWithinLimit(sum(documents.map(({ hits }) => hits.length / 2)), input.contextLength);
  return documents.sort((a, b) => a.sourceIndex - b.sourceIndex);
}

export default defineAnalysis({
  name: "concordance",
  summary: "List each occurrence of a word, phrase or character n-gram in its context.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options,
  examples: [
    "burrows concordance novels/ --query whilst",
    'burrows concordance novels/ --query "of course" -o lines.csv -o dispersion.pdf',
    'burrows concordance novels/ --query "chars:4=ing "',
  ],
  tasks: [searchTask],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([input]: [corpus: CorpusInput], settings, job): Promise<ConcordanceResult> {
    const queries = [...new Set(settings.query)];
    if (queries.length === 0)
      throw new UsageError('`query` is missing. Name a word or phrase, as in `query: "whilst"`.');
    if (queries.length > MAX_QUERY_COUNT)
      throw new UsageError(`\`query\` expects at most ${MAX_QUERY_COUNT} values, but got ${queries.length}.`);
    const { texts: queryTexts, specs, hasCharacterSymbols } = parseQueries(queries, settings.features);
    const corpus = isFrequencyTable(input) ? undefined : await openCorpus(input, settings, job);
    if (corpus?.kind !== "texts")
      throw new InputError(
        "A concordance needs the words in their order, which a table or an index lacks. Pass the texts.",
      );

    const symbolSettings = {
      ...pickTokenRules(settings),
      hasCharacterSymbols,
      foldsTypography: shouldFoldTypography(settings, specs),
      corpusBytes: sum(corpus.sources.map(({ size }) => size)),
    };
    job.engine.prepare(symbolSettings.corpusBytes / BYTES_PER_MS);
    const readings = queryTexts.map((text, index) => ({
      query: queries[index],
      text,
      ...listPatterns(text, symbolSettings),
    }));
    const allDocuments = await searchSources(
      corpus.sources,
      {
        readSettings: selectReadSettings(settings),
        symbolSettings,
        patterns: readings.flatMap(({ patterns }) => patterns),
        contextLength: settings.context,
      },
      job,
    );
    const documents = validateDocuments(
      allDocuments.map(({ info }) => info),
      allDocuments.map(({ tokenCount }) => tokenCount),
      job,
    ).map((index) => allDocuments[index]);
    const labeling = labelTexts(
      documents.map(({ info }) => info),
      settings,
      job,
    );
    const tokenCount = sum(documents.map((document) => document.tokenCount));
    job.emitNotice(describeCorpus(labeling.texts, labeling.labelSources, tokenCount, settings.keep));
    const excludedIndices = settings.where && findExcludedTexts(labeling.texts, settings.where, job);
    const isSelected = (_: unknown, index: number): boolean => !excludedIndices?.has(index);
    const texts = labeling.texts
      .map((text, index) => ({ ...text, length: documents[index].symbolCount }))
      .filter(isSelected);
    const unit = hasCharacterSymbols ? "character" : "word";
    return { unit, texts, queries: buildQueryResults(readings, documents.filter(isSelected), { unit, texts }, job) };
  },
});
