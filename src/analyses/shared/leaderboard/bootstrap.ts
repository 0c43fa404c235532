// Confidence intervals from a bootstrap over authors.
//
// A resample cannot be clustered again, because an author who is drawn twice has texts at distance 0. Each resample
// instead weights the authors' influences on the measured scores, which bootstraps their linear approximation.
import type { Pointer } from "../../../engine/generated/kernels.ts";
import type { Workspace } from "../../../engine/workspace.ts";
import { sum } from "../../../utils/lists.ts";
import { Random } from "../../../utils/random.ts";
import type { Estimate } from "./estimate.ts";

const RESAMPLE_COUNT = 2000;
const CONFIDENCE_LEVEL = 0.95;

/** With fewer authors, excluding one leaves nothing to cluster, or the interval would cover every possible score. */
export function hasEnoughAuthors(authorCounts: readonly number[]): boolean {
  return authorCounts.every((authorCount) => authorCount >= 3) && sum(authorCounts) >= 5;
}

/** Converts the normal quantile `z` by the expansion of Abramowitz and Stegun, 26.7.5. */
function convertToStudentQuantile(z: number, degreesOfFreedom: number): number {
  const terms = [
    (z ** 3 + z) / 4,
    (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96,
    (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384,
  ];
  return z + sum(terms.map((term, order) => term / degreesOfFreedom ** (order + 1)));
}

export class AuthorBootstrap {
  readonly #workspace: Workspace;
  /** How often each author is drawn in each resample, with a row per author. */
  readonly #weights: Pointer<"f64">;
  readonly #degreesOfFreedom: number;

  /** `authorCounts` has the number of authors in each corpus. The resampling is stratified by corpus. */
  constructor(workspace: Workspace, authorCounts: readonly number[], seed: number) {
    this.#workspace = workspace;
    const weightCount = sum(authorCounts) * RESAMPLE_COUNT;
    this.#weights = workspace.allocateZeroed(Float64Array, weightCount);
    const weights = workspace.view(Float64Array, this.#weights, weightCount);
    const random = new Random(seed);
    let firstAuthor = 0;
    for (const authorCount of authorCounts) {
      for (let drawIndex = 0; drawIndex < authorCount * RESAMPLE_COUNT; drawIndex++)
        weights[(firstAuthor + random.nextInteger(authorCount)) * RESAMPLE_COUNT + (drawIndex % RESAMPLE_COUNT)]++;
      firstAuthor += authorCount;
    }
    // The Welch–Satterthwaite equation, assuming that the variance between authors is the same in every corpus.
    this.#degreesOfFreedom =
      sum(authorCounts.map((n) => 1 / n)) ** 2 / sum(authorCounts.map((n) => 1 / (n * n * (n - 1))));
  }

  /**
   * Returns the half-widths of simultaneous intervals for `estimates`. The resamples give the distribution of the largest
   * standardized error. Its quantile is converted to Student's, because the standard errors come from few authors.
   */
  computeMargins(estimates: readonly Estimate[]): number[] {
    const workspace = this.#workspace;
    const standardErrors = estimates.map(({ influences }) =>
      Math.sqrt(sum(influences.map((influence) => influence ** 2))),
    );
    const criticalValue = workspace.withScope(() => {
      const maxima = workspace.allocateZeroed(Float64Array, RESAMPLE_COUNT);
      for (const [index, { influences }] of estimates.entries()) {
        if (standardErrors[index] === 0) continue;
        workspace.kernels.updateBootstrapMaxima(
          workspace.copyIn(influences),
          influences.length,
          1 / standardErrors[index],
          this.#weights,
          RESAMPLE_COUNT,
          maxima,
        );
      }
      return workspace.view(Float64Array, maxima, RESAMPLE_COUNT).sort()[Math.floor(CONFIDENCE_LEVEL * RESAMPLE_COUNT)];
    });
    return standardErrors.map((error) => error * convertToStudentQuantile(criticalValue, this.#degreesOfFreedom));
  }
}
