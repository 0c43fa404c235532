// All eigenpairs of a small symmetric matrix: Householder tridiagonalization, then QR steps with Wilkinson's shift.
import { allocateArray } from "../engine/arena";
import { Ptr } from "../engine/pointer";
import { addScaledVector, computeDotProduct } from "./dense";

/** Writes the tridiagonal form to `diagonal` and `offDiagonal`, and applies the same reflections to `eigenvectors`. */
function tridiagonalize(
  matrix: Ptr<f64>,
  size: u32,
  diagonal: Ptr<f64>,
  offDiagonal: Ptr<f64>,
  eigenvectors: Ptr<f64>,
): void {
  const scratch = allocateArray<f64>(size);
  for (let step: u32 = 0; step < size; step++) {
    const length = size - step - 1;
    const reflector = matrix.offsetBy(step * size + step + 1);
    const norm = sqrt(computeDotProduct(reflector, reflector, length));
    diagonal[step] = matrix[step * size + step];
    offDiagonal[step] = 0;
    if (norm < 1e-100) continue;

    offDiagonal[step] = -copysign(norm, reflector[0]);
    reflector[0] -= offDiagonal[step];
    const beta = 1 / (norm * abs(reflector[0]));
    const submatrix = reflector.offsetBy(size);
    for (let row: u32 = 0; row < length; row++)
      scratch[row] = beta * computeDotProduct(submatrix.offsetBy(row * size), reflector, length);
    addScaledVector(scratch, reflector, (-beta / 2) * computeDotProduct(scratch, reflector, length), length);
    for (let row: u32 = 0; row < length; row++) {
      addScaledVector(submatrix.offsetBy(row * size), scratch, -reflector[row], length);
      addScaledVector(submatrix.offsetBy(row * size), reflector, -scratch[row], length);
    }

    const trailingRows = eigenvectors.offsetBy((step + 1) * size);
    scratch.clear(size);
    for (let row: u32 = 0; row < length; row++)
      addScaledVector(scratch, trailingRows.offsetBy(row * size), reflector[row], size);
    for (let row: u32 = 0; row < length; row++)
      addScaledVector(trailingRows.offsetBy(row * size), scratch, -beta * reflector[row], size);
  }
}

function applyGivensRotation(upper: Ptr<f64>, lower: Ptr<f64>, cosine: f64, sine: f64, length: u32): void {
  for (let index: u32 = 0; index < length; index++) {
    const a = upper[index];
    const b = lower[index];
    upper[index] = cosine * a + sine * b;
    lower[index] = cosine * b - sine * a;
  }
}

/** Runs one implicit QR step (bulge chasing) on the unreduced block from row `first` to row `last`. */
function runQrStep(
  diagonal: Ptr<f64>,
  offDiagonal: Ptr<f64>,
  first: u32,
  last: u32,
  eigenvectors: Ptr<f64>,
  size: u32,
): void {
  const halfDifference = (diagonal[last - 1] - diagonal[last]) / 2;
  const lastOffDiagonal = offDiagonal[last - 1];
  const shift =
    diagonal[last] -
    (lastOffDiagonal * lastOffDiagonal) /
      (halfDifference + copysign(Math.hypot(halfDifference, lastOffDiagonal), halfDifference));
  let pivot = diagonal[first] - shift;
  let bulge = offDiagonal[first];
  for (let row = first; row < last; row++) {
    const radius = Math.hypot(pivot, bulge);
    const cosine = radius > 0 ? pivot / radius : 1;
    const sine = radius > 0 ? bulge / radius : 0;
    if (row > first) offDiagonal[row - 1] = radius;
    const rotationTerm = sine * (diagonal[row + 1] - diagonal[row]) + 2 * cosine * offDiagonal[row];
    diagonal[row] += sine * rotationTerm;
    diagonal[row + 1] -= sine * rotationTerm;
    pivot = offDiagonal[row] = cosine * rotationTerm - offDiagonal[row];
    if (row + 1 < last) {
      bulge = sine * offDiagonal[row + 1];
      offDiagonal[row + 1] *= cosine;
    }
    applyGivensRotation(eigenvectors.offsetBy(row * size), eigenvectors.offsetBy((row + 1) * size), cosine, sine, size);
  }
}

/**
 * Writes the eigenvalues, unordered, and the eigenvectors as rows. Overwrites `matrix`, whose largest entries should be
 * near 1. The caller must free the scratch memory that this allocates.
 */
export function decomposeSymmetricMatrix(
  matrix: Ptr<f64>,
  size: u32,
  eigenvalues: Ptr<f64>,
  eigenvectors: Ptr<f64>,
): void {
  const offDiagonal = allocateArray<f64>(size);
  eigenvectors.clear(size * size);
  for (let row: u32 = 0; row < size; row++) eigenvectors[row * size + row] = 1;
  tridiagonalize(matrix, size, eigenvalues, offDiagonal, eigenvectors);
  for (let last = size - 1; last > 0;) {
    let first = last;
    while (first > 0 && abs(offDiagonal[first - 1]) > f64.EPSILON / 2) first--;
    if (first == last) last--;
    else runQrStep(eigenvalues, offDiagonal, first, last, eigenvectors, size);
  }
}
