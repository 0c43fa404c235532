import type { Pointer } from "../engine/generated/kernels.ts";
import type { Workspace } from "../engine/workspace.ts";

/** Writes the products of a symmetric matrix with two interleaved vectors, which it may overwrite. */
type SymmetricOperator = (vectorPair: Pointer<"f64">, products: Pointer<"f64">) => void;

interface Eigenpairs {
  /** Descending. Only those above the tolerance are kept, so there may be fewer than were requested. */
  eigenvalues: number[];
  /** A unit vector per row, each with its entry of largest magnitude positive. */
  eigenvectors: Pointer<"f64">;
}

/** Eigenvalues that differ by less than this fraction of the largest are equal, to each other or to 0. */
const RELATIVE_TOLERANCE = 1e-10;
const INITIAL_BANDWIDTH = 2;
/** A convergence test is cubic in the size of the basis, so the basis grows by this factor between tests. */
const BASIS_GROWTH_FACTOR = 1.12;

/** Returns the largest eigenpairs of an operator on vectors of length `dimension`, by band Lanczos iteration. */
export function computeTopEigenpairs(
  workspace: Workspace,
  dimension: number,
  requestedCount: number,
  applyOperator: SymmetricOperator,
): Eigenpairs {
  const { kernels } = workspace;
  const eigenpairCount = Math.min(requestedCount, dimension);
  const eigenvectors = workspace.allocate(Float64Array, eigenpairCount * dimension);

  const runLanczos = (bandwidth: number): number[] => {
    const [vectorPair, products, eigenvalues] = [2 * dimension, 2 * dimension, eigenpairCount].map((length) =>
      workspace.allocate(Float64Array, length),
    );
    const lanczos = kernels.createLanczos(dimension, bandwidth);
    for (let targetSize = eigenpairCount, basisSize = 0; ; targetSize = basisSize * BASIS_GROWTH_FACTOR) {
      while (basisSize < Math.min(targetSize, dimension)) {
        kernels.writeLanczosPair(lanczos, vectorPair);
        applyOperator(vectorPair, products);
        basisSize = kernels.addLanczosProducts(lanczos, products);
      }
      if (!kernels.extractLanczosEigenpairs(lanczos, eigenpairCount, eigenvalues, eigenvectors)) continue;
      const values = [...workspace.view(Float64Array, eigenvalues, eigenpairCount)];
      return values.filter((value) => value > RELATIVE_TOLERANCE * Math.abs(values[0]));
    }
  };

  const eigenvalues = workspace.withScope(() => runLanczos(INITIAL_BANDWIDTH));
  // A bandwidth of 2 finds two copies of a repeated eigenvalue, and would miss a third.
  const hasRepeatedValue = eigenvalues
    .slice(1, eigenpairCount - 1)
    .some((value, index) => eigenvalues[index] - value < RELATIVE_TOLERANCE * eigenvalues[0]);
  return {
    eigenvalues: hasRepeatedValue ? workspace.withScope(() => runLanczos(eigenpairCount)) : eigenvalues,
    eigenvectors,
  };
}
