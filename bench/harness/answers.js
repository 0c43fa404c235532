// Parses and compares the outputs of two programs.
import { join } from "node:path";
import Papa from "papaparse";
import { readNpy } from "./npy.js";

export { parseCsv } from "../../test/support/csv.js";

/** Returns the rows of `csv` after the header, as arrays of strings. */
export function parseCsvBody(csv) {
  return Papa.parse(csv, { delimiter: ",", skipEmptyLines: true }).data.slice(1);
}

/** Returns each text's token count and feature counts from the CSV of `burrows count`. */
export const readCountRows = ({ stdout }) => parseCsvBody(stdout).map((row) => row.slice(2).map(Number));

export const readJson = ({ stdout }) => JSON.parse(stdout);

export const readOutputMatrix = ({ output }) => readNpy(join(output, "matrix.npy")).data;

/**
 * Compares nested arrays and objects. Numbers may differ by `tolerance.absolute`, or by `tolerance.relative`
 * times the expected value. `actual` may have additional keys, since later versions add columns and keys.
 */
export function isClose(actual, expected, tolerance = { absolute: 1e-10, relative: 1e-10 }) {
  if (typeof actual === "number" && typeof expected === "number")
    return (
      Math.abs(actual - expected) <= Math.max(tolerance.absolute ?? 0, (tolerance.relative ?? 0) * Math.abs(expected))
    );
  if (!actual || !expected || typeof expected !== "object") return actual === expected;
  if (Array.isArray(expected) || ArrayBuffer.isView(expected))
    return actual.length === expected.length && expected.every((value, i) => isClose(actual[i], value, tolerance));
  return Object.entries(expected).every(([key, value]) => isClose(actual[key], value, tolerance));
}

/** Whether two lists have the same length, and are equal at `minFraction` or more of their indices. */
export function hasMinAgreement(actual, expected, minFraction) {
  const equalCount = actual.filter((value, i) => value === expected[i]).length;
  return actual.length === expected.length && equalCount >= minFraction * actual.length;
}

/** Returns a `peer.matches` function for a peer that prints the answer as JSON. */
export function createJsonMatcher(tolerance) {
  return (answer, peerRun) => isClose(answer, readJson(peerRun), tolerance);
}

/** The ridge peer hashes its features and assigns folds differently, so near ties can be resolved differently. */
export const RIDGE_TOLERANCE = 0.05;

export const formatAgreement = (isMatch) => (isMatch === undefined ? "not compared" : isMatch ? "agree" : "DIFFER");
