// Logistic regression on one score, which converts it to a likelihood ratio.

/** ln LR = `slope` × score + `intercept` */
export interface LogisticModel {
  slope: number;
  intercept: number;
}

/** Independent Gaussians on the two coefficients. A deviation of 0 for the slope fixes it at its mean. */
export interface LogisticPrior {
  mean: LogisticModel;
  deviation: LogisticModel;
}

const MAX_ITERATIONS = 100;
/** Newton's method can overshoot where the loss is nearly linear, so no step is longer than this. */
const MAX_STEP = 0.5;
const TOLERANCE = 1e-10;

/**
 * Returns the maximum a posteriori model for the ratio of the positive to the negative class. Scores from one work are
 * not independent, so each class has a total weight of `workCount`.
 */
export function fitLogisticModel(
  positiveScores: number[],
  negativeScores: number[],
  workCount: number,
  { mean, deviation }: LogisticPrior,
): LogisticModel {
  const isSlopeFixed = deviation.slope === 0;
  let { slope, intercept } = mean;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    let slopeCurvature = isSlopeFixed ? 1 : deviation.slope ** -2;
    let interceptCurvature = deviation.intercept ** -2;
    let crossCurvature = 0;
    let slopeGradient = (slope - mean.slope) * slopeCurvature;
    let interceptGradient = (intercept - mean.intercept) * interceptCurvature;
    for (const [target, scores] of [negativeScores, positiveScores].entries()) {
      const weight = workCount / scores.length;
      for (const score of scores) {
        const probability = 1 / (1 + Math.exp(-slope * score - intercept));
        const error = weight * (probability - target);
        const variance = weight * probability * (1 - probability);
        slopeGradient += error * score;
        interceptGradient += error;
        slopeCurvature += variance * score ** 2;
        crossCurvature += variance * score;
        interceptCurvature += variance;
      }
    }
    if (isSlopeFixed) slopeGradient = crossCurvature = 0;
    const determinant = slopeCurvature * interceptCurvature - crossCurvature ** 2;
    const slopeStep = (interceptCurvature * slopeGradient - crossCurvature * interceptGradient) / determinant;
    const interceptStep = (slopeCurvature * interceptGradient - crossCurvature * slopeGradient) / determinant;
    const stepLength = Math.hypot(slopeStep, interceptStep);
    const damping = Math.min(1, MAX_STEP / stepLength);
    slope -= damping * slopeStep;
    intercept -= damping * interceptStep;
    if (stepLength < TOLERANCE) break;
  }
  // If the positive class scores lower, the scores are no evidence.
  return slope > 0 ? { slope, intercept } : { slope: 0, intercept: 0 };
}
