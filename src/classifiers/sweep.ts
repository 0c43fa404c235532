// Predicts the same texts at a series of MFW sizes.
import type { Job } from "../engine/job.ts";
import { selectColumns } from "../features/select.ts";
import type { FrequencyTable } from "../features/types.ts";
import type { ClassifierSettings } from "./options.ts";
import { buildLabeledRows, buildTestSet, fitAndPredict, listTableRows } from "./pipeline.ts";
import { CLASSIFIERS } from "./registry.ts";
import type { Sample } from "./samples.ts";

export interface Split {
  trainingSamples: Sample[];
  testSamples: Sample[];
}

/**
 * Returns the predicted author of each test sample at each of the ascending `mfwSizes`. The features are ranked and
 * scaled on the training samples alone.
 */
export async function predictAtSizes(
  job: Job,
  table: FrequencyTable,
  { trainingSamples, testSamples }: Split,
  settings: ClassifierSettings,
  mfwSizes: readonly (number | undefined)[],
): Promise<string[][]> {
  const classifier = CLASSIFIERS[settings.classifier];
  const predictAtSize = async (mfw: number | undefined): Promise<string[]> => {
    const result = await fitAndPredict(job, table, trainingSamples, testSamples, { ...settings, mfw });
    return result.predictions.map(({ ranking }) => result.authors[ranking[0]]);
  };
  if (mfwSizes.length === 1) return [await predictAtSize(mfwSizes[0])];

  const rowIndices = listTableRows(trainingSamples);
  const selection = selectColumns(table, settings, mfwSizes as number[], job, { rowIndices });
  const { labeledRows, authors } = buildLabeledRows(trainingSamples, selection);
  const blockSpecs = table.blocks.map(({ spec }) => spec);
  const testSet = buildTestSet(testSamples, selection);
  const authorIdsBySize = await classifier.sweep?.(job, { ...labeledRows, blockSpecs }, testSet, settings);
  if (authorIdsBySize) return authorIdsBySize.map((authorIds) => Array.from(authorIds, (id) => authors[id]));

  const { widths } = selection;
  const predictions: string[][] = [];
  for (const [index, mfw] of mfwSizes.entries())
    predictions.push(widths[index] === widths[index - 1] ? predictions[index - 1] : await predictAtSize(mfw));
  return predictions;
}
