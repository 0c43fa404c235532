// The largest eigenpairs of a symmetric operator A, by band Lanczos with full reorthogonalization (Ruhe 1979).
//
// The host applies A to two vectors at a time, interleaved so that each occupies one SIMD lane. Each product is
// orthogonalized against the basis Q and becomes a new basis vector. Its coefficients form a column of QᵀAQ. The
// eigenpairs of that small matrix (Ritz pairs) converge to the extreme eigenpairs of A long before the basis is
// complete.
import { allocateArray, allocateZeroedArray, createStruct, getArenaMark, resetArena } from "../engine/arena";
import { Ptr } from "../engine/pointer";
import { addScaledVector, computeDotProduct, interleaveVectors, scaleVector } from "./dense";
import { decomposeSymmetricMatrix } from "./symmetric-eigen";

/** A product whose component outside the basis is below this fraction of `maxProductNorm` adds no new direction. */
const BREAKDOWN_TOLERANCE = 1e-13;
/** The largest residual of a converged eigenpair, as a fraction of `maxProductNorm`. */
const RESIDUAL_TOLERANCE = 1e-12;

@unmanaged
export class Lanczos {
  dimension: u32;
  /** The number of basis vectors, and how many of them have been multiplied by A. */
  basisSize: u32;
  multipliedCount: u32;
  /** The lead of `basisSize` over `multipliedCount`, and the highest eigenvalue multiplicity that can be found. */
  bandwidth: u32;
  basis: Ptr<Ptr<f64>>;
  /** The columns of QᵀAQ. Column j has entries down to row j + `bandwidth`. */
  columns: Ptr<Ptr<f64>>;
  maxProductNorm: f64;
  randomState: u64;

  /**
   * Orthogonalizes `vector` against the basis by two Gram–Schmidt passes, the first from `bandStart` on, and adds the
   * projections to `coefficients`. Returns the norm of the remainder.
   */
  orthogonalize(vector: Ptr<f64>, coefficients: Ptr<f64>, bandStart: u32): f64 {
    for (let pass = 0; pass < 2; pass++) {
      for (let index = pass == 0 ? bandStart : 0; index < this.basisSize; index++) {
        const coefficient = computeDotProduct(vector, this.basis[index], this.dimension);
        addScaledVector(vector, this.basis[index], -coefficient, this.dimension);
        coefficients[index] += coefficient;
      }
    }
    return sqrt(computeDotProduct(vector, vector, this.dimension));
  }

  appendBasisVector(vector: Ptr<f64>, norm: f64): void {
    scaleVector(vector, 1 / norm, this.dimension);
    this.basis[this.basisSize++] = vector;
  }

  /** Adds a pseudorandom direction. It affects only the rounding of the results, so it takes no seed. */
  appendRandomVector(vector: Ptr<f64>): void {
    for (let index: u32 = 0; index < this.dimension; index++) {
      this.randomState = this.randomState * 6364136223846793005 + 1442695040888963407;
      vector[index] = <f64>((<i64>this.randomState) >> 11);
    }
    const mark = getArenaMark();
    this.appendBasisVector(vector, this.orthogonalize(vector, allocateZeroedArray<f64>(this.basisSize), 0));
    resetArena(mark);
  }

  addProduct(products: Ptr<f64>, lane: u32): void {
    const vector = allocateArray<f64>(this.dimension);
    for (let index: u32 = 0; index < this.dimension; index++) vector[index] = products[2 * index + lane];
    const productNorm = sqrt(computeDotProduct(vector, vector, this.dimension));
    this.maxProductNorm = max(this.maxProductNorm, productNorm);
    const column = allocateZeroedArray<f64>(this.multipliedCount + this.bandwidth + 1);
    // In exact arithmetic a product has coefficients only within the band. If the remainder is small, rounding error
    // dominates it, so orthogonalize again.
    let norm = this.orthogonalize(vector, column, this.multipliedCount - min(this.multipliedCount, this.bandwidth));
    if (norm < 1e-3 * this.maxProductNorm) norm = this.orthogonalize(vector, column, this.basisSize);
    this.columns[this.multipliedCount++] = column;
    if (this.basisSize == this.dimension) return;
    if (norm <= BREAKDOWN_TOLERANCE * this.maxProductNorm) return this.appendRandomVector(vector);
    column[this.basisSize] = norm;
    this.appendBasisVector(vector, norm);
  }

  /** Returns the residual norm of the Ritz vector Q·y: the norm of A·Q·y along the vectors not yet multiplied. */
  computeResidual(y: Ptr<f64>): f64 {
    let sum = 0.0;
    for (let row = this.multipliedCount; row < this.basisSize; row++) {
      let coefficient = 0.0;
      for (let column = row - min(row, this.bandwidth); column < this.multipliedCount; column++) {
        coefficient += this.columns[column][row] * y[column];
      }
      sum += coefficient * coefficient;
    }
    return sqrt(sum);
  }
}

/** Returns the state of a band Lanczos iteration on vectors of length `dimension`. `bandwidth` is at least 2. */
export function createLanczos(dimension: u32, bandwidth: u32): Lanczos {
  if (!ASC_NO_ASSERT) assert(bandwidth >= 2, "bandwidth must be at least 2");
  const lanczos = createStruct<Lanczos>();
  lanczos.dimension = dimension;
  lanczos.bandwidth = bandwidth;
  lanczos.basis = changetype<Ptr<Ptr<f64>>>(allocateArray<usize>(dimension));
  lanczos.columns = changetype<Ptr<Ptr<f64>>>(allocateArray<usize>(dimension));
  while (lanczos.basisSize < min(bandwidth, dimension)) lanczos.appendRandomVector(allocateArray<f64>(dimension));
  return lanczos;
}

/**
 * Writes the next two basis vectors, interleaved, for the host to multiply. If only one remains, it is written twice.
 */
export function writeLanczosPair(lanczos: Lanczos, vectorPair: Ptr<f64>): void {
  if (!ASC_NO_ASSERT) {
    assert(lanczos.multipliedCount < lanczos.basisSize, "every basis vector has already been multiplied");
  }
  const first = lanczos.basis[lanczos.multipliedCount];
  const second = lanczos.basis[min(lanczos.multipliedCount + 1, lanczos.dimension - 1)];
  interleaveVectors(first, second, lanczos.dimension, vectorPair);
}

/**
 * Extends the basis by the interleaved `products` of the last pair. Returns the number of vectors multiplied so far.
 */
export function addLanczosProducts(lanczos: Lanczos, products: Ptr<f64>): u32 {
  for (let lane: u32 = 0; lane < 2 && lanczos.multipliedCount < lanczos.dimension; lane++)
    lanczos.addProduct(products, lane);
  return lanczos.multipliedCount;
}

/** Negates `vector` if its entry of largest magnitude is negative. */
function normalizeSign(vector: Ptr<f64>, dimension: u32): void {
  let largestEntry = 0.0;
  for (let index: u32 = 0; index < dimension; index++)
    if (abs(vector[index]) > abs(largestEntry)) largestEntry = vector[index];
  if (largestEntry < 0) scaleVector(vector, -1, dimension);
}

/**
 * Returns whether the `eigenpairCount` largest eigenpairs have converged. If so, `eigenvalues` has them in descending
 * order, and `eigenvectors` has one per row.
 */
export function extractLanczosEigenpairs(
  lanczos: Lanczos,
  eigenpairCount: u32,
  eigenvalues: Ptr<f64>,
  eigenvectors: Ptr<f64>,
): bool {
  if (!ASC_NO_ASSERT) {
    assert(eigenpairCount <= lanczos.multipliedCount, "eigenpairCount must not exceed the multiplied vectors");
  }
  const mark = getArenaMark();
  const multipliedCount = lanczos.multipliedCount;
  const scale = lanczos.maxProductNorm > 0 ? lanczos.maxProductNorm : 1;
  const projectedMatrix = allocateArray<f64>(<u64>multipliedCount * multipliedCount);
  for (let column: u32 = 0; column < multipliedCount; column++) {
    for (let row: u32 = 0; row <= column; row++) {
      projectedMatrix[row * multipliedCount + column] = projectedMatrix[column * multipliedCount + row] =
        lanczos.columns[column][row] / scale;
    }
  }
  const ritzValues = allocateArray<f64>(multipliedCount);
  const ritzVectors = allocateArray<f64>(<u64>multipliedCount * multipliedCount);
  decomposeSymmetricMatrix(projectedMatrix, multipliedCount, ritzValues, ritzVectors);

  const selectedIndices = allocateArray<u32>(eigenpairCount);
  let hasConverged = true;
  for (let rank: u32 = 0; rank < eigenpairCount; rank++) {
    let maxIndex: u32 = 0;
    for (let index: u32 = 1; index < multipliedCount; index++)
      if (ritzValues[index] > ritzValues[maxIndex]) maxIndex = index;
    selectedIndices[rank] = maxIndex;
    eigenvalues[rank] = ritzValues[maxIndex] * scale;
    ritzValues[maxIndex] = -Infinity;
    if (lanczos.computeResidual(ritzVectors.offsetBy(maxIndex * multipliedCount)) > RESIDUAL_TOLERANCE * scale)
      hasConverged = false;
  }
  for (let rank: u32 = 0; hasConverged && rank < eigenpairCount; rank++) {
    const vector = eigenvectors.offsetBy(rank * lanczos.dimension);
    vector.clear(lanczos.dimension);
    for (let index: u32 = 0; index < multipliedCount; index++) {
      addScaledVector(
        vector,
        lanczos.basis[index],
        ritzVectors[selectedIndices[rank] * multipliedCount + index],
        lanczos.dimension,
      );
    }
    normalizeSign(vector, lanczos.dimension);
  }
  resetArena(mark);
  return hasConverged;
}
