import { computeMean } from "../reference/statistics.js";

const getRowKey = (row) => [row.measure, row.transform, row.norm, row.skip, row.mfw, row.eval].join();

/**
 * Compares the rows of two sweeps. Equally good medoids are common, so PAM is compared by its mean absolute difference.
 * Ward and the nearest neighbor must be equal, except on ternary vectors, whose distances tie.
 */
export function measureAgreement(actualRows, expectedRows) {
  const scores = new Map(actualRows.map((row) => [getRowKey(row), row.score]));
  const getDifferences = (rows) => rows.map((row) => Math.abs(scores.get(getRowKey(row)) - row.score));
  const getUntiedRows = (name) => expectedRows.filter((row) => row.eval === name && row.transform !== "ternary");
  const getEqualFraction = (name) =>
    computeMean(getDifferences(getUntiedRows(name)).map((difference) => Number(difference < 1e-6)));
  return {
    hasSameCells: actualRows.length === expectedRows.length && getDifferences(expectedRows).every(Number.isFinite),
    pamMeanDifference: computeMean(getDifferences(expectedRows.filter((row) => row.eval === "pam"))),
    wardEqualFraction: getEqualFraction("ward"),
    nnEqualFraction: getEqualFraction("nn"),
  };
}

export function isInAgreement(actualRows, expectedRows) {
  const { hasSameCells, pamMeanDifference, wardEqualFraction, nnEqualFraction } = measureAgreement(
    actualRows,
    expectedRows,
  );
  return hasSameCells && pamMeanDifference <= 0.005 && wardEqualFraction >= 0.99 && nnEqualFraction >= 0.99;
}
