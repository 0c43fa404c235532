// Fits every setting of a grid on every split, with one table of counts at a time.
import { CELLS_PER_MS } from "../../classifiers/cross-validation.ts";
import { describeFit } from "../../classifiers/effective-settings.ts";
import { MAX_SCORED_AUTHORS } from "../../classifiers/metrics.ts";
import type { ClassifierSettings } from "../../classifiers/options.ts";
import { assertFitMemoryAvailable, estimateTrainingSize, formatFeatureBlocks } from "../../classifiers/pipeline.ts";
import { CLASSIFIERS } from "../../classifiers/registry.ts";
import { getSampleGroup, listLabeledSamples, type Sample } from "../../classifiers/samples.ts";
import { openReusableInput, tabulateTrainingTexts } from "../../classifiers/vectorization.ts";
import type { Job } from "../../engine/job.ts";
import { resolveMfwSizes } from "../../features/column-order.ts";
import type { FrequencyTable, Tabulable } from "../../features/types.ts";
import { LimitError, UsageError } from "../../utils/errors.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import { groupBy, sum } from "../../utils/lists.ts";
import { Random } from "../../utils/random.ts";
import { createSharedArray } from "../../utils/typed-arrays.ts";
import {
  buildClassifierGrid,
  type ClassifierGrid,
  getAxisValues,
  groupSeriesByTable,
} from "../shared/grid/classifier-grid.ts";
import { getFirstSettings } from "../shared/grid/classifier-options.ts";
import { withDistinctNotices } from "../shared/grid/notices.ts";
import type { AxisValues } from "../shared/grid/types.ts";
import { openDisjointInputs } from "../shared/known-corpus.ts";
import type { Shard } from "../shared/sharding.ts";
import evaluateTask, { createCellRunner, type EvaluateTaskInput } from "./evaluate.task.ts";
import { extendOuterFolds, planInnerSplits } from "./nested.ts";
import type { EvaluateSettings } from "./options.ts";
import { planCrossValidation, planFixedSplit } from "./schemes.ts";

export type EvaluateInputs = [corpus: Tabulable, test?: Tabulable];

/** The predictions of the settings that have one table. A part file stores this, so its keys must never change. */
export interface TableScores {
  scheme: string;
  authors: string[];
  texts: { name: string; author: string; work: string; outerFold: number }[];
  /** `index` is the setting's position in the whole grid. */
  settings: { index: number; values: AxisValues }[];
  /** Indexed by setting and text: an index into `authors`. The cells of other shards are 0. */
  predictedIds: Uint32Array;
  /** Indexed by setting and outer fold. A shard counts only its own fits. */
  innerCorrectCounts: Uint32Array;
  /** The number of inner predictions for each outer fold. Empty without a nested estimate. */
  innerTotals: number[];
}

/** The approximate size in the result of one prediction, and of one cell of a confusion matrix. */
const BYTES_PER_PREDICTION = 160;
const BYTES_PER_CONFUSION_CELL = 8;

function shuffleAuthors(samples: Sample[], seed: number): Sample[] {
  const groups = groupBy(samples, getSampleGroup);
  const authors = new Random(seed, 1).shuffle(groups.map(([{ info }]) => info.author));
  const authorByGroup = new Map(groups.map(([sample], index) => [getSampleGroup(sample), authors[index]]));
  return samples.map((sample) => ({
    ...sample,
    info: { ...sample.info, author: authorByGroup.get(getSampleGroup(sample))! },
  }));
}

function listAuthors(samples: Sample[]): string[] {
  const authors = [...new Set(samples.map(({ info }) => info.author!))];
  if (authors.length <= MAX_SCORED_AUTHORS) return authors;
  throw new LimitError(
    `A confusion matrix supports at most ${formatCount(MAX_SCORED_AUTHORS, "author")}, and there are ${formatInteger(authors.length)}. Evaluate on a subset of them.`,
  );
}

function listSettings(grid: ClassifierGrid, seriesIndices: number[], table: FrequencyTable): TableScores["settings"] {
  const features = formatFeatureBlocks(table);
  return seriesIndices.flatMap((seriesIndex) => {
    const series = grid.series[seriesIndex];
    const sizes = grid.mfwSizes.map((mfw) => mfw ?? CLASSIFIERS[series.classifier].defaultMfw);
    return resolveMfwSizes(table, series, sizes).map((mfw, sizeIndex) => ({
      index: seriesIndex * sizes.length + sizeIndex,
      values: getAxisValues(grid.axes, { ...series, features, mfw }),
    }));
  });
}

/** Fills the outputs of `input` for the fits of `shard`. */
async function runFits(
  job: Job,
  input: Omit<EvaluateTaskInput, "cells" | "bytesPerFit">,
  samples: Sample[],
  { index, count }: Shard,
): Promise<void> {
  const { table, series, splits, mfwSizes } = input;
  // A shard's cells advance by one series from each split to the next, so that every shard gets slow and fast ones.
  const cells = [...Array(splits.length * series.length).keys()].filter(
    (cell) => (cell + (series.length % count === 0 ? Math.floor(cell / series.length) : 0)) % count === index - 1,
  );
  if (cells.length === 0) return;
  const sizes = series.map((settings) => estimateTrainingSize(table, samples, settings));
  const bytesPerFit = series.reduce(
    (max, { classifier }, i) => Math.max(max, CLASSIFIERS[classifier].estimateBytes(sizes[i], 1)),
    0,
  );
  assertFitMemoryAvailable(job, sizes[0], Math.min(cells.length, job.engine.threads) * bytesPerFit);
  const taskInput = { ...input, cells, bytesPerFit };
  if (cells.length === 1) return createCellRunner(job.withoutNotices(), taskInput)(0);
  const estimatedMs = (splits.length * sum(sizes.map(({ cellCount }) => cellCount))) / CELLS_PER_MS / count;
  await job.run(evaluateTask, taskInput, {
    stage: "cross-validating",
    itemCount: cells.length,
    estimatedMs: estimatedMs * Math.sqrt(mfwSizes.length),
  });
}

/** Counts the corpus once for each table that the grid needs, and makes the predictions of `shard`. */
export async function scoreClassifiers(
  inputs: EvaluateInputs,
  settings: EvaluateSettings,
  parentJob: Job,
  shard: Shard = { index: 1, count: 1 },
): Promise<TableScores[]> {
  const hasTestCorpus = inputs[1] !== undefined;
  if (hasTestCorpus && settings.folds !== undefined)
    throw new UsageError("`folds` does not apply to a test corpus. Omit one of them.", { code: "CONFLICTING_OPTIONS" });
  const job = withDistinctNotices(parentJob);
  const grid = buildClassifierGrid(settings, job);
  const { mfwSizes } = grid;
  const settingCount = grid.series.length * mfwSizes.length;
  const nestedFoldCount = settingCount > 1 ? settings.nestedFolds : 0;
  const [corpus, testInput] = hasTestCorpus
    ? await openDisjointInputs([inputs[0], inputs[1]!], getFirstSettings(settings), job)
    : [await openReusableInput(inputs[0], settings, job)];
  const outerFoldByGroup = new Map<string, number>();
  const variants: Record<string, unknown>[] = [];
  const reportedSegments = new Set<number | undefined>();

  async function scoreTable(seriesIndices: number[]): Promise<TableScores> {
    const series: ClassifierSettings[] = seriesIndices.map((index) => grid.series[index]);
    const isNewSegment = reportedSegments.size < reportedSegments.add(series[0].segment).size;
    const trainingTable = await tabulateTrainingTexts(corpus, series[0], isNewSegment ? job : job.withoutNotices(), {
      keepsAllFeatures: !hasTestCorpus || settingCount > 1,
      holdsOutWorks: !hasTestCorpus,
    });
    const labeledSamples = listLabeledSamples(trainingTable, job);
    const authors = listAuthors(labeledSamples);
    const samples = settings.shuffle ? shuffleAuthors(labeledSamples, settings.seed) : labeledSamples;
    const { scheme, table, splits } =
      testInput === undefined
        ? planCrossValidation(trainingTable, samples, series, settings.folds, job)
        : await planFixedSplit(trainingTable, samples, testInput, series, job);
    const testSamples = splits.flatMap((split) => split.testSamples).sort((a, b) => a.rows[0] - b.rows[0]);
    job.assertMemoryAvailable(
      settingCount * (BYTES_PER_PREDICTION * testSamples.length + BYTES_PER_CONFUSION_CELL * authors.length ** 2),
      `The result of ${formatCount(settingCount, "setting")}`,
      "Use a larger step in `mfw`, or shorter lists.",
    );

    if (nestedFoldCount > 0) extendOuterFolds(outerFoldByGroup, samples, nestedFoldCount, settings.seed);
    const innerSplits = planInnerSplits(samples, outerFoldByGroup, nestedFoldCount, hasTestCorpus);
    const innerTotals = Array<number>(nestedFoldCount).fill(0);
    for (const { outerFolds } of innerSplits) for (const fold of outerFolds) innerTotals[fold]++;
    const tableSettings = listSettings(grid, seriesIndices, trainingTable);
    for (const [row, { index }] of tableSettings.entries()) {
      const runSettings = { ...series[Math.floor(row / mfwSizes.length)], mfw: mfwSizes[row % mfwSizes.length] };
      const { skip, culling } = runSettings;
      variants[index] = { ...describeFit(trainingTable, runSettings), skip, culling };
    }
    const outputs = {
      predictedIds: createSharedArray(Uint32Array, tableSettings.length * testSamples.length),
      innerCorrectCounts: createSharedArray(Uint32Array, tableSettings.length * nestedFoldCount),
    };
    const input = { table, authors, series, mfwSizes, testSamples, splits: [...splits, ...innerSplits], ...outputs };
    await runFits(job, input, samples, shard);
    const texts = testSamples.map((sample) => {
      const work = getSampleGroup(sample);
      const outerFold = hasTestCorpus ? 0 : (outerFoldByGroup.get(work) ?? 0);
      return { name: sample.info.name, author: sample.info.author!, work, outerFold };
    });
    return { scheme, authors, texts, settings: tableSettings, ...outputs, innerTotals };
  }

  const tableScores: TableScores[] = [];
  for (const seriesIndices of groupSeriesByTable(grid.series)) tableScores.push(await scoreTable(seriesIndices));
  job.reportSettings(...variants);
  return tableScores;
}
