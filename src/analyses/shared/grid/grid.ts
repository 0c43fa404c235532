// Scores a list of settings at every MFW size: the core of `sweep`, and of the studies that build on it.
import { countLabels } from "../../../clustering/labels.ts";
import { encodeTextLabels } from "../../../clustering/scores.ts";
import { getHoldOutGroup, type TextInfo } from "../../../corpus/types.ts";
import type { Job } from "../../../engine/job.ts";
import type { Selection } from "../../../features/types.ts";
import { estimateVectorBytes } from "../../../measures/cost.ts";
import { toTaskDefinitions } from "../../../measures/definitions.ts";
import { assertMeasurable, parseMethod } from "../../../measures/method.ts";
import { LimitError } from "../../../utils/errors.ts";
import { formatCount, formatInteger } from "../../../utils/format.ts";
import { createSharedArray } from "../../../utils/typed-arrays.ts";
import { assertScorable } from "../scorable.ts";
import gridTask from "./grid.task.ts";
import { type Curve, planGrid } from "./plan.ts";
import { buildCellRows } from "./rows.ts";
import type { Grid, GridScores, Series } from "./types.ts";

/** Returns the features for a series' `skip` and `culling`, with a width for each of the grid's MFW sizes. */
type FeatureSelector = (series: Series) => Selection;

/** The matrix and its running sums must fit in the 4 GiB of one thread. */
const MAX_TEXT_COUNT = 12_000;

/** A text whose author has no other work cannot have a correct neighbor, which would look like a failure of the method. */
function reportSingleWorkAuthors(texts: readonly TextInfo[], job: Job): void {
  const worksByAuthor = new Map<string | null, Set<string>>();
  for (const text of texts) worksByAuthor.getOrInsert(text.author, new Set()).add(getHoldOutGroup(text));
  const affectedCount = texts.filter(({ author }) => worksByAuthor.get(author)!.size === 1).length;
  if (affectedCount === 0) return;
  job.emitNotice(
    `nn counts ${formatInteger(affectedCount)} of ${formatCount(texts.length, "text")} as wrong for every method, since their authors have no other work.`,
  );
}

/** Returns a function that passes to the job's `onRows` the rows that were completed since its last call. */
function createRowEmitter(job: Job, grid: Grid, scores: Float64Array[]): (() => void) | undefined {
  const { onRows } = job.callbacks;
  if (!onRows) return undefined;
  let pendingCells = grid.series.flatMap((_, seriesIndex) =>
    grid.mfwSizes.map((_, sizeIndex) => ({ seriesIndex, sizeIndex })),
  );
  const isComplete = ({ seriesIndex, sizeIndex }: (typeof pendingCells)[number]): boolean =>
    !Number.isNaN(scores[seriesIndex][(sizeIndex + 1) * grid.evals.length - 1]);
  return () => {
    const completedCells = new Set(pendingCells.filter(isComplete));
    if (completedCells.size === 0) return;
    pendingCells = pendingCells.filter((cell) => !completedCells.has(cell));
    onRows(
      [...completedCells].flatMap(({ seriesIndex, sizeIndex }) =>
        buildCellRows(grid, grid.series[seriesIndex], scores[seriesIndex], sizeIndex),
      ),
    );
  };
}

/** Returns the distinct selections and curves of a grid, and the index of each series' curve. */
function deduplicateSeries(
  grid: Grid,
  textCount: number,
  selectFeatures: FeatureSelector,
): { selections: Selection[]; curves: Curve[]; curveIndices: number[] } {
  const { define } = grid;
  const selections = new Map<string, Selection>();
  const curves = new Map<string, Curve>();
  const curveIndices = grid.series.map((series) => {
    const { skip, culling, ...choice } = series;
    assertMeasurable({ ...series, define }, textCount);
    const selectionKey = `${skip} ${culling}`;
    selections.getOrInsertComputed(selectionKey, () => selectFeatures(series));
    const method = { ...choice, isForClustering: true, curveIndex: curves.size };
    const compiledMethod = parseMethod({ ...method, define });
    const curve = { selectionIndex: [...selections.keys()].indexOf(selectionKey), method, compiledMethod };
    return curves.getOrInsert(`${selectionKey} ${compiledMethod.distancesKey}`, curve).method.curveIndex;
  });
  return { selections: [...selections.values()], curves: [...curves.values()], curveIndices };
}

export async function scoreGrid(
  job: Job,
  texts: readonly TextInfo[],
  selectFeatures: FeatureSelector,
  grid: Grid,
): Promise<GridScores> {
  const { mfwSizes, evals, define, hasJackknife, shard = { index: 1, count: 1 } } = grid;
  assertScorable(texts, evals);
  if (evals.includes("nn")) reportSingleWorkAuthors(texts, job);
  if (texts.length > MAX_TEXT_COUNT) {
    throw new LimitError(
      `A sweep takes at most ${formatCount(MAX_TEXT_COUNT, "text")}, and there are ${formatInteger(texts.length)}. Use fewer, or a longer \`segment\`.`,
    );
  }

  const { selections, curves, curveIndices } = deduplicateSeries(grid, texts.length, selectFeatures);
  const labels = encodeTextLabels(texts);
  const scoreStride = mfwSizes.length * evals.length;
  const jackknifeStride = hasJackknife ? scoreStride * countLabels(labels.authors) : 0;
  const bytesPerThread = 20 * texts.length ** 2 + Math.max(...selections.map(estimateVectorBytes));
  job.assertMemoryAvailable(
    job.engine.threads * bytesPerThread + 8 * curves.length * jackknifeStride,
    `A sweep of ${formatCount(texts.length, "text")}`,
    "Use fewer `threads`, fewer texts or a longer `segment`.",
  );

  const allocateScores = (stride: number): Float64Array =>
    createSharedArray(Float64Array, curves.length * stride).fill(NaN);
  const splitBySeries = (values: Float64Array, stride: number): Float64Array[] =>
    curveIndices.map((curveIndex) => values.subarray(curveIndex * stride, (curveIndex + 1) * stride));
  const scores = allocateScores(scoreStride);
  const jackknifeScores = hasJackknife ? allocateScores(jackknifeStride) : undefined;
  const scoresBySeries = splitBySeries(scores, scoreStride);
  const onTick = createRowEmitter(job, grid, scoresBySeries);

  // A user's functions may keep a task on the calling thread, so the curves that need none have a separate run.
  for (const runsUserCode of [false, true]) {
    const runCurves = curves.filter(({ compiledMethod }) => compiledMethod.runsUserCode === runsUserCode);
    const plan = planGrid(runCurves, selections, evals.length, shard.count > 1 ? 4 * shard.count : 1);
    const gridItems = plan.gridItems.filter((_, item) => item % shard.count === shard.index - 1);
    if (gridItems.length === 0) continue;
    const runDefinitions = toTaskDefinitions(define, runsUserCode);
    await job.run(
      gridTask,
      { selections, groups: plan.groups, gridItems, define: runDefinitions, labels, evals, scores, jackknifeScores },
      {
        stage: "sweeping",
        contiguous: true,
        itemCount: gridItems.length,
        estimatedMs: plan.estimatedMs / shard.count,
        onTick,
      },
    );
  }
  return {
    scores: scoresBySeries,
    jackknifeScores: jackknifeScores && splitBySeries(jackknifeScores, jackknifeStride),
  };
}
