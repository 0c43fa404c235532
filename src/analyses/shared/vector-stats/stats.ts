// The lengths of the texts' vectors and the distribution of their values, for `explain` and `reproduce evert`.
import type { TextInfo } from "../../../corpus/types.ts";
import type { Pointer } from "../../../engine/generated/kernels.ts";
import { parseTransform } from "../../../measures/steps.ts";
import type { Vectors } from "../../../measures/vectors.ts";

/** Euclidean lengths: length² = positive² + negative². */
export interface VectorLength {
  name: string;
  author: string | null;
  length: number;
  positive: number;
  negative: number;
}

/** A histogram whose bin i starts at `from + i * step`. The outermost bins also include all values beyond them. */
export interface ValueDistribution {
  transform: string;
  from: number;
  step: number;
  /** The fraction of all values in each bin. */
  shares: number[];
}

// The bins are centered on the tenths from −4 to 4, so that −1, 0, 1 and a clamp's limit are not on the edge of one.
const LOWER_BOUND = -4.05;
const BIN_WIDTH = 0.1;
const BIN_COUNT = 81;

/** The transforms whose distributions are always computed. */
export const STANDARD_TRANSFORMS = ["none", "clamp:2", "ternary", "binary", "quantile"];

/** Calls `callback` with a temporary dense copy of one text's vector. */
export function withDenseVector<T>(vectors: Vectors, text: number, callback: (vector: Pointer<"f64">) => T): T {
  return vectors.workspace.withScope(() => callback(vectors.densifyRows(text, text + 1)));
}

export function computeVectorLengths(vectors: Vectors, texts: readonly TextInfo[]): VectorLength[] {
  const { workspace, kernels, columnCount } = vectors;
  const signedNorms = workspace.allocate(Float64Array, 2);
  return texts.map(({ name, author }, text) => {
    withDenseVector(vectors, text, (vector) => kernels.computeSignedNorms(vector, columnCount, signedNorms));
    const [positive, negative] = workspace.view(Float64Array, signedNorms, 2);
    return { name, author, length: Math.hypot(positive, negative), positive, negative };
  });
}

/** `steps` must be passed if `transform` is a custom one. */
export function computeDistribution(
  zScores: Vectors,
  transform: string,
  steps = parseTransform(transform),
): ValueDistribution {
  const { workspace, kernels, rowCount, columnCount } = zScores;
  return workspace.withScope(() => {
    const vectors = zScores.copyColumns().applySteps(steps);
    const binCounts = workspace.allocateZeroed(Float64Array, BIN_COUNT);
    for (let text = 0; text < rowCount; text++) {
      withDenseVector(vectors, text, (vector) =>
        kernels.addValuesToHistogram(vector, columnCount, LOWER_BOUND, BIN_WIDTH, BIN_COUNT, binCounts),
      );
    }
    const cellCount = rowCount * columnCount;
    const fractions = Array.from(workspace.view(Float64Array, binCounts, BIN_COUNT), (count) => count / cellCount);
    return { transform, from: LOWER_BOUND, step: BIN_WIDTH, shares: fractions };
  });
}
