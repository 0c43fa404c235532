// Builds the result from the raw predictions. This is separate from scoring, so that shards can be merged in between.
import { buildClassificationReport, computeMajorityBaseline } from "../../classifiers/metrics.ts";
import type { Job } from "../../engine/job.ts";
import { computeNestedEstimate } from "./nested.ts";
import type { TableScores } from "./scores.ts";
import type { EvaluateResult, Evaluation } from "./types.ts";

export async function buildEvaluateResult(tables: TableScores[], seed: number, job: Job): Promise<EvaluateResult> {
  const candidates = tables
    .flatMap(({ authors, texts, settings, predictedIds, innerCorrectCounts, innerTotals }) =>
      settings.map(({ index, values }, row) => ({
        index,
        values,
        authors,
        outcomes: texts.map((text, column) => ({
          ...text,
          predicted: authors[predictedIds[row * texts.length + column]],
        })),
        innerAccuracies: innerTotals.map((total, fold) => innerCorrectCounts[row * innerTotals.length + fold] / total),
      })),
    )
    .sort((a, b) => a.index - b.index);
  const evaluations = candidates.map(({ values, authors, outcomes }): Evaluation => ({
    classifier: values.classifier as string,
    features: values.features as string,
    ...buildClassificationReport(authors, outcomes),
    predictions: outcomes.map(({ name, author, predicted }) => ({ name, author, predicted })),
  }));
  const result = { scheme: tables[0].scheme, chance: computeMajorityBaseline(evaluations[0]), evaluations };
  if (evaluations.length === 1) return result;

  const { rankSettings } = await import("./ranking.ts");
  const comparisons = rankSettings(
    candidates.map(({ outcomes }) => outcomes),
    seed,
  );
  evaluations.forEach((evaluation, index) =>
    Object.assign(evaluation, { settings: candidates[index].values }, comparisons[index]),
  );
  const nested = computeNestedEstimate(candidates, seed);
  if (nested) job.emitNotice((await import("./view.ts")).describeNestedEstimate(nested, evaluations.length));
  else if (tables[0].innerTotals.length > 0) job.emitNotice("There are too few works for a nested estimate.");
  return { ...result, nested };
}
