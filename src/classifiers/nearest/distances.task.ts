import type { Pointer } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { DistanceCalculator, prepareVectorsForAnySize } from "../../measures/distance-calculator.ts";
import { type Expression, findSummedTerm } from "../../measures/formulas/expression.ts";
import { evaluateByFeature, normalizeVector } from "../../measures/formulas/single-pair.ts";
import { type CompiledMethod, type Method, parseMethod } from "../../measures/method.ts";
import { DistanceContext } from "../../measures/distance-context.ts";
import type { Vectors } from "../../measures/vectors.ts";
import { sum } from "../../utils/lists.ts";
import type { SparseRows } from "../../utils/typed-arrays.ts";
import { type IndexedPredictions, rankAuthors, selectTopContributions } from "../shared/predictions.ts";
import type { Contribution } from "../shared/types.ts";

/** The number of test texts per item. */
export const BATCH_SIZE = 64;

export interface NearestState {
  /** The training rows and then, if `hasCentroids`, the mean row of each author. */
  rows: SparseRows;
  hasCentroids: boolean;
  /** By training row. */
  authorIds: Uint32Array;
  authorCount: number;
  method: Method;
}

/** Here `rows` ends with a row per test text. */
export interface DistancesInput extends NearestState {
  contributionCount: number;
  /** By test text: the ranking to compute contributions for. Defaults to the ranking by distance. */
  rankings?: Uint32Array[];
}

/** Returns each feature's `term` against the second reference row, minus that against the best. */
function computeTermDifferences(
  vectors: Vectors,
  term: Expression,
  norm: number | undefined,
  rows: number[],
): Float64Array {
  const [a, ...references] = rows.map((row) =>
    norm ? normalizeVector(vectors.copyOutRow(row), norm) : vectors.copyOutRow(row),
  );
  const [bestTerms, secondTerms] = references.map((b) => evaluateByFeature(term, { a, b, rank: vectors.listRanks() }));
  // The sum may be a similarity, as in 1 - sum(min(a, b)).
  const sign = sum(secondTerms) < sum(bestTerms) ? -1 : 1;
  return secondTerms.map((secondTerm, column) => sign * (secondTerm - bestTerms[column]));
}

interface References {
  vectors: Vectors;
  compiledMethod: CompiledMethod;
  /** The author id of each row from `firstReferenceRow` up to `firstTestRow`. */
  classes: Pointer<"u32">;
  firstReferenceRow: number;
  firstTestRow: number;
}

/** Scales and transforms all rows of `state` by the statistics of its training rows. */
export function prepareReferences(workspace: Workspace, state: NearestState): References {
  const { rows, hasCentroids, authorIds, authorCount } = state;
  const compiledMethod = parseMethod(state.method);
  const vectors = prepareVectorsForAnySize(workspace, workspace.copyInRows(rows), compiledMethod, authorIds.length);
  if (hasCentroids) {
    // A transform may be nonlinear, so the centroids are recomputed after it.
    workspace.kernels.computeClassCentroids(vectors.handle, workspace.copyIn(authorIds), authorCount);
    vectors.isTernary = false;
  }
  const [firstReferenceRow, referenceAuthorIds] = hasCentroids
    ? [authorIds.length, new Uint32Array(authorCount).map((_, authorId) => authorId)]
    : [0, authorIds];
  const firstTestRow = firstReferenceRow + referenceAuthorIds.length;
  return { vectors, compiledMethod, classes: workspace.copyIn(referenceAuthorIds), firstReferenceRow, firstTestRow };
}

/** Scores each author by the negated distance to the author's nearest text or centroid. */
export default defineTask("nearest-distances", async (input: DistancesInput, { workspace, items }) => {
  const { rows, authorCount, contributionCount } = input;
  const { kernels } = workspace;
  const { width } = rows;
  const { vectors, compiledMethod, classes, firstReferenceRow, firstTestRow } = prepareReferences(workspace, input);
  const referenceCount = firstTestRow - firstReferenceRow;
  const calculator = new DistanceCalculator(new DistanceContext(vectors), compiledMethod);
  const finalVectors =
    contributionCount && vectors.pendingSteps.length > 0
      ? vectors.copyColumns().applySteps(vectors.pendingSteps)
      : vectors;
  const distances = workspace.allocate(Float64Array, BATCH_SIZE * referenceCount);
  const scoreBuffer = workspace.allocate(Float64Array, authorCount);
  const nearestBuffer = workspace.allocate(Uint32Array, authorCount);

  const computeContributions = (testRow: number, ranking: Uint32Array): Contribution[] => {
    const nearestReferences = workspace.copyOut(Uint32Array, nearestBuffer, authorCount);
    const referenceRows = ranking.slice(0, 2).map((authorId) => firstReferenceRow + nearestReferences[authorId]);
    const [testVector, bestVector, secondVector] = [testRow, ...referenceRows].map((row) =>
      finalVectors.densifyRows(row, row + 1),
    );
    const { metric, norm } = compiledMethod;
    const [isSquared, isNormalized] = [Boolean(metric.usesProductsOnly), Boolean(metric.isScaleInvariant || norm)];
    const contributions = workspace.allocate(Float64Array, width);
    kernels.computeDistanceContributions(
      testVector,
      bestVector,
      secondVector,
      width,
      isSquared,
      isNormalized,
      contributions,
    );
    const term = metric.formula && findSummedTerm(metric.formula);
    if (term) {
      const differences = computeTermDifferences(finalVectors, term, norm, [testRow, ...referenceRows]);
      workspace.view(Float64Array, contributions, width).set(differences);
    }
    return selectTopContributions(workspace, contributions, testVector, width, contributionCount);
  };

  const predictions: IndexedPredictions = [];
  for await (const batchIndex of items) {
    const startRow = firstTestRow + batchIndex * BATCH_SIZE;
    const endRow = Math.min(startRow + BATCH_SIZE, vectors.rowCount);
    calculator.writeRectangle([startRow, endRow, firstReferenceRow, firstTestRow], width, distances, referenceCount);
    for (let row = startRow; row < endRow; row++) {
      const textIndex = row - firstTestRow;
      const rowDistances = offsetPointer(Float64Array, distances, (row - startRow) * referenceCount);
      kernels.findNearestRowPerClass(rowDistances, classes, referenceCount, authorCount, scoreBuffer, nearestBuffer);
      const scores = workspace.copyOut(Float64Array, scoreBuffer, authorCount);
      const ranking = input.rankings?.[textIndex] ?? rankAuthors(scores);
      const topContributions = contributionCount ? workspace.withScope(() => computeContributions(row, ranking)) : [];
      predictions.push([textIndex, { scores, ranking, topContributions }]);
    }
  }
  return predictions;
});
