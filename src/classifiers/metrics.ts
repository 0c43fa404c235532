// Classification metrics: accuracy with its confidence interval, the confusion matrix, precision, recall and F1.
import { sum } from "../utils/lists.ts";

/** A prediction with its true label. */
export interface Outcome<Label = string> {
  author: Label;
  predicted: Label;
  /** Errors within one work are correlated, which widens the interval. */
  work?: string;
}

export interface Accuracy {
  total: number;
  correct: number;
  accuracy: number;
  /** The 95% confidence interval of the accuracy. */
  interval: [low: number, high: number];
}

/** The accuracy on passages of the training texts, each predicted by a fit without its work. */
export interface HeldOutAccuracy extends Accuracy {
  /** The number of held-out works. */
  works: number;
  /** The mean length of the passages. Null for a table without lengths. */
  words: number | null;
  /** Present if the texts were held out by this column, whose distinct values `works` then counts. */
  groupBy?: string;
}

export interface AuthorScore {
  author: string;
  texts: number;
  correct: number;
  precision: number;
  recall: number;
  f1: number;
}

export interface ClassificationReport extends Accuracy {
  /** The mean F1 of the authors that occur as a true or a predicted label. */
  macroF1: number;
  authors: string[];
  /** `confusion[a][p]` is the number of texts by `authors[a]` that were attributed to `authors[p]`. */
  confusion: number[][];
  perAuthor: AuthorScore[];
}

/** The size of a confusion matrix is quadratic in the number of authors. */
export const MAX_SCORED_AUTHORS = 5000;

const Z_95 = 1.959963984540054;

/** Returns the number of outcomes divided by the design effect of sampling whole works. */
function computeEffectiveSampleSize(outcomes: readonly Outcome<unknown>[], accuracy: number): number {
  const residuals = new Map<string | number, number>();
  outcomes.forEach(({ author, predicted, work }, index) =>
    residuals.set(work ?? index, (residuals.get(work ?? index) ?? 0) + Number(author === predicted) - accuracy),
  );
  const sumOfSquares = sum(residuals.values().map((residual) => residual ** 2));
  if (accuracy === 0 || accuracy === 1) return residuals.size;
  return Math.min(outcomes.length, (accuracy * (1 - accuracy) * outcomes.length ** 2) / sumOfSquares);
}

/** `outcomes` must not be empty. The interval is Wilson's score interval. */
export function computeAccuracy(outcomes: readonly Outcome<unknown>[]): Accuracy {
  const totalCount = outcomes.length;
  const correctCount = outcomes.filter(({ author, predicted }) => author === predicted).length;
  const accuracy = correctCount / totalCount;
  const zSquaredOverN = Z_95 ** 2 / computeEffectiveSampleSize(outcomes, accuracy);
  const center = (accuracy + zSquaredOverN / 2) / (1 + zSquaredOverN);
  const halfWidth = Math.sqrt(zSquaredOverN * accuracy * (1 - accuracy) + zSquaredOverN ** 2 / 4) / (1 + zSquaredOverN);
  return {
    total: totalCount,
    correct: correctCount,
    accuracy,
    interval: [correctCount > 0 ? center - halfWidth : 0, correctCount < totalCount ? center + halfWidth : 1],
  };
}

/** Returns the accuracy of always predicting the most frequent true label of `report`. */
export function computeMajorityBaseline({ perAuthor, total }: ClassificationReport): number {
  return perAuthor.reduce((maxCount, { texts }) => Math.max(maxCount, texts), 0) / total;
}

/** `outcomes` must not be empty. The matrix has the `trainingAuthors`, then any other labels in `outcomes`. */
export function buildClassificationReport(
  trainingAuthors: readonly string[],
  outcomes: readonly Outcome[],
): ClassificationReport {
  const labels = outcomes.flatMap(({ author, predicted }) => [author, predicted]);
  const authors = [...new Set([...trainingAuthors, ...labels])];
  const idsByAuthor = new Map(authors.map((author, authorId) => [author, authorId]));
  const confusion = authors.map(() => authors.map(() => 0));
  for (const { author, predicted } of outcomes) confusion[idsByAuthor.get(author)!][idsByAuthor.get(predicted)!]++;

  const authorScores = authors.flatMap((author, authorId): AuthorScore[] => {
    const textCount = sum(confusion[authorId]);
    const predictedCount = sum(confusion.map((row) => row[authorId]));
    const correctCount = confusion[authorId][authorId];
    if (textCount + predictedCount === 0) return [];
    const [precision, recall] = [correctCount / (predictedCount || 1), correctCount / (textCount || 1)];
    const f1 = (2 * correctCount) / (textCount + predictedCount);
    return [{ author, texts: textCount, correct: correctCount, precision, recall, f1 }];
  });
  const macroF1 = sum(authorScores.map(({ f1 }) => f1)) / authorScores.length;
  return { ...computeAccuracy(outcomes), macroF1, authors, confusion, perAuthor: authorScores };
}
