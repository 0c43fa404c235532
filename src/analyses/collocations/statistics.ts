import { CollocationStatistic } from "../../engine/generated/kernels.ts";

export const STATISTIC_CODES = {
  t: CollocationStatistic.TScore,
  "log-likelihood": CollocationStatistic.LogLikelihood,
  pmi: CollocationStatistic.Pmi,
};

export type Statistic = keyof typeof STATISTIC_CODES;

export const STATISTICS = Object.keys(STATISTIC_CODES) as Statistic[];

/** Returns P(Z > z) for a standard normal Z and z ≥ 0, by a Taylor series (Marsaglia 2004). */
function computeUpperTail(z: number): number {
  let sum = 0;
  for (let term = z, divisor = 3; sum + term !== sum; term *= (z * z) / divisor, divisor += 2) sum += term;
  return 0.5 - (sum * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}

/**
 * Returns the lowest score that is significant in a one-sided test: 2.576 for t at 0.005. The signed root of G² is normal
 * too, since G² is χ² with one degree of freedom.
 */
export function computeCriticalScore(statistic: Exclude<Statistic, "pmi">, alpha: number): number {
  let z = 0;
  for (let step = 4; step > 1e-12; step /= 2) if (computeUpperTail(z + step) > alpha) z += step;
  return statistic === "t" ? z : z * z;
}
