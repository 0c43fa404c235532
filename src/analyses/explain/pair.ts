// Each word's contribution to the distance between two texts.
import type { TextInfo } from "../../corpus/types.ts";
import { DistanceCalculator } from "../../measures/distance-calculator.ts";
import { DistanceContext } from "../../measures/distance-context.ts";
import { findSummedTerm } from "../../measures/formulas/expression.ts";
import { evaluateByFeature, normalizeVector } from "../../measures/formulas/single-pair.ts";
import type { CompiledMethod } from "../../measures/method.ts";
import type { Vectors } from "../../measures/vectors.ts";
import { InputError } from "../../utils/errors.ts";
import { sum } from "../../utils/lists.ts";
import type { ByColumn, PairExplanation, WordContribution } from "./types.ts";

export interface PairSettings {
  firstText: number;
  /** Defaults to the nearest text from another work. */
  secondText: number | undefined;
  wordCount: number;
}

/** Returns a term per word, up to a common factor. The distance is a function of their sum. */
type Decomposition = (a: Float64Array, b: Float64Array, ranks: Float64Array) => Float64Array;

function centerVector(vector: Float64Array): Float64Array {
  const mean = sum(vector) / vector.length;
  return vector.map((value) => value - mean);
}

/** The terms are |a − b|^p divided by the largest of them, so that no p overflows. */
function createPowerDecomposition(p: number): Decomposition {
  return (a, b) => {
    const absDiffs = a.map((value, column) => Math.abs(value - b[column]));
    const maxAbsDiff = absDiffs.reduce((max, absDiff) => Math.max(max, absDiff)) || 1;
    return absDiffs.map((absDiff) => (absDiff === maxAbsDiff ? 1 : (absDiff / maxAbsDiff) ** p));
  };
}

/** 1 − cos is half the squared distance between the unit vectors. */
const decomposeCosine: Decomposition = (a, b, ranks) =>
  createPowerDecomposition(2)(normalizeVector(a, 2), normalizeVector(b, 2), ranks);
const decomposeCanberra: Decomposition = (a, b) =>
  a.map((x, column) => Math.abs(x - b[column]) / (Math.abs(x) + Math.abs(b[column]) || 1));

const DECOMPOSITIONS = new Map<string, Decomposition>([
  ["cosine", decomposeCosine],
  ["angular", decomposeCosine],
  ["correlation", (a, b, ranks) => decomposeCosine(centerVector(a), centerVector(b), ranks)],
  ["minmax", createPowerDecomposition(1)],
  ["braycurtis", createPowerDecomposition(1)],
  ["canberra", decomposeCanberra],
  ["canberra-rescaled", decomposeCanberra],
  ["chebyshev", createPowerDecomposition(Infinity)],
]);

/** Returns undefined if the method's distance is not a function of a sum over words. */
export function findDecomposition({ metric, componentCount }: CompiledMethod): Decomposition | undefined {
  if (componentCount !== undefined) return undefined;
  const term = metric.formula && findSummedTerm(metric.formula);
  if (term) return (a, b, rank) => evaluateByFeature(term, { a, b, rank });
  return metric.power ? createPowerDecomposition(metric.power) : DECOMPOSITIONS.get(metric.name);
}

function computeDistanceRow(vectors: Vectors, method: CompiledMethod, text: number): Float64Array {
  const { workspace, rowCount, columnCount } = vectors;
  return workspace.withScope(() => {
    const distances = workspace.allocate(Float64Array, rowCount);
    const calculator = new DistanceCalculator(new DistanceContext(vectors), method);
    calculator.writeRectangle([text, text + 1, 0, rowCount], columnCount, distances, rowCount);
    return workspace.copyOut(Float64Array, distances, rowCount);
  });
}

function findNearestInOtherWorks(texts: readonly TextInfo[], text: number, distances: Float64Array): number {
  const candidates = [...texts.keys()].filter((candidate) => texts[candidate].work !== texts[text].work);
  if (candidates.length === 0)
    throw new InputError("All the texts are parts of one work. Name the second with `against`.");
  return candidates.reduce((best, candidate) => (distances[candidate] < distances[best] ? candidate : best));
}

/** `vectors` must have been scaled and transformed for `method`, which must have a decomposition. */
export function explainPair(
  vectors: Vectors,
  method: CompiledMethod,
  texts: readonly TextInfo[],
  settings: PairSettings,
): PairExplanation<ByColumn<WordContribution>> {
  const { finalSteps, norm } = method;
  const { firstText, wordCount } = settings;
  const distances = computeDistanceRow(vectors, method, firstText);
  const secondText = settings.secondText ?? findNearestInOtherWorks(texts, firstText, distances);
  const finalVectors = finalSteps.length === 0 ? vectors : vectors.copyColumns().applySteps(finalSteps);
  const [a, b] = [firstText, secondText].map((text) => finalVectors.copyOutRow(text));
  const [scaledA, scaledB] = [a, b].map((vector) => (norm ? normalizeVector(vector, norm) : vector));
  const terms = findDecomposition(method)!(scaledA, scaledB, vectors.listRanks());
  const total = sum(terms) || 1;
  const words = Array.from(terms, (term, column) => ({
    column,
    first: a[column],
    second: b[column],
    share: term / total,
  }));
  return {
    texts: [texts[firstText].name, texts[secondText].name],
    distance: distances[secondText],
    words: words.sort((x, y) => y.share - x.share).slice(0, wordCount),
  };
}
