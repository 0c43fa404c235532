// The General Impostors method (Koppel and Winter 2014).
import type { Job } from "../../../../engine/job.ts";
import { selectColumns } from "../../../../features/select.ts";
import { buildVocabulary } from "../../../../features/tables/vocabulary.ts";
import type { Selection, Vocabulary } from "../../../../features/types.ts";
import type { Settings } from "../../../../options/options.ts";
import { pickMethod } from "../../../../measures/options.ts";
import { formatCount, formatInteger } from "../../../../utils/format.ts";
import { sum } from "../../../../utils/lists.ts";
import { classifyScore } from "../core/metrics.ts";
import { type Query, type ReferenceSet, tabulateReferenceSpans } from "../core/reference-set.ts";
import type { Assessment, Calibration } from "../core/types.ts";
import type { ImpostorModel } from "./impostors.task.ts";
import type { impostorOptions } from "./options.ts";
import { runQueries } from "./queries.ts";
import { sampleRounds } from "./sampling.ts";

/** Selects the features from the reference texts, and samples the rounds. */
export function buildImpostorModel(
  referenceSet: ReferenceSet,
  settings: Settings<typeof impostorOptions> & { seed: number },
  job: Job,
): { model: ImpostorModel; vocabulary: Vocabulary } {
  const { rounds: roundCount, mfw, skip, culling, words, stopwords } = settings;
  const { stream, texts, authorIds } = referenceSet;
  // If the stream's vocabulary is ranked on exactly the reference texts, only its top features need to be counted.
  const isRanked =
    stream.texts.length === stream.table.texts.length &&
    stream.table.blocks[0].order === "ranked" &&
    sum(texts.map(({ start, end }) => end - start)) === stream.starts.at(-1);
  const countedFeatureCount = isRanked && !culling && !words && !stopwords ? skip + mfw : Infinity;
  const table = tabulateReferenceSpans(referenceSet, texts, countedFeatureCount);
  const selection = selectColumns(table, settings, [mfw], job);
  const [textCount, featureCount] = [selection.textCount, selection.widths[0]];
  job.assertMemoryAvailable(
    job.engine.threads * textCount * (20 * featureCount + 100 * roundCount),
    `Verifying against ${formatInteger(textCount)} texts at ${formatCount(featureCount, "feature")}`,
    "Use a smaller `mfw`, or fewer `rounds` or `threads`.",
  );
  const method = pickMethod(settings);
  const roundSamples = sampleRounds(settings.seed, roundCount, featureCount, authorIds);
  return { model: { selection, method, authorIds, ...roundSamples }, vocabulary: buildVocabulary(table, selection) };
}

/** Returns an assessment for each candidate of each query. `passages` and `calibrations` have an entry per query. */
export async function assessByImpostors(
  { textIndicesByAuthor }: ReferenceSet,
  model: ImpostorModel,
  passages: Selection,
  queries: Omit<Query, "span">[],
  calibrations: Pick<Calibration, "same" | "different" | "words">[],
  job: Job,
): Promise<Assessment[][]> {
  const passageQueries = queries.map((query, passageIndex) => ({
    passageIndex,
    exclusions: [query.excludedTextIndices],
  }));
  const results = await runQueries(job, "verifying", model, passages, passageQueries);
  return queries.map(({ excludedTextIndices, candidateIds }, index) =>
    candidateIds.map((authorId) => {
      const [score, calibration] = [results[index][0][authorId], calibrations[index]];
      const hasKnownTexts = textIndicesByAuthor[authorId].some((textIndex) => !excludedTextIndices.includes(textIndex));
      const verdict = hasKnownTexts ? classifyScore(score, calibration) : "undecided";
      return { score, verdict, calibration: calibration.words, log10LikelihoodRatio: null, correlation: null };
    }),
  );
}
