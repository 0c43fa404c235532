// Checks that the values of a formula are distances.
import { Ptr } from "../../engine/pointer";
import { Tile } from "./tile";

/** A difference is a rounding error below this fraction of a tile's largest value, plus ABSOLUTE_TOLERANCE. */
const RELATIVE_TOLERANCE: f64 = 1e-7;
const ABSOLUTE_TOLERANCE: f64 = 1e-12;

function isSelfPair(tile: Tile, row: u32, pair: u32): bool {
  return tile.leftStart + row == tile.rightStart + pair;
}

function computeTolerance(tile: Tile, distances: Ptr<f64>): f64 {
  let maxDistance: f64 = 0;
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const values = tile.getRow(distances, row);
    for (let pair: u32 = 0, pairCount = tile.getPairCount(row); pair < pairCount; pair++)
      if (values[pair] > maxDistance && values[pair] < Infinity) maxDistance = values[pair];
  }
  return RELATIVE_TOLERANCE * maxDistance + ABSOLUTE_TOLERANCE;
}

/**
 * Returns the index in `distances` of the first pair that is NaN, infinite or negative, or −1. On the way it sets to 0
 * the distance of a text to itself, and any that is negative only by rounding.
 */
export function findInvalidDistance(tile: Tile, distances: Ptr<f64>): i32 {
  let tolerance: f64 = 0;
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const values = tile.getRow(distances, row);
    const pairCount = tile.getPairCount(row);
    const selfPair = tile.leftStart + row - tile.rightStart;
    if (selfPair < pairCount) values[selfPair] = 0;
    for (let pair: u32 = 0; pair < pairCount; pair++) {
      // The bits of every finite number from +0 up are below those of infinity.
      if (reinterpret<u64>(values[pair]) < reinterpret<u64>(Infinity)) continue;
      if (tolerance == 0) tolerance = computeTolerance(tile, distances);
      if (!(abs(values[pair]) <= tolerance)) return row * tile.stride + pair;
      values[pair] = 0;
    }
  }
  return -1;
}

/**
 * Returns the index in `distances` of the first pair whose value in `reversedDistances` differs by more than rounding,
 * or −1. Before that index it replaces each distance by the mean of both, so that the order of a pair changes no bit.
 */
export function findAsymmetricPair(tile: Tile, distances: Ptr<f64>, reversedDistances: Ptr<f64>): i32 {
  const tolerance = computeTolerance(tile, distances);
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    for (let pair: u32 = 0, pairCount = tile.getPairCount(row); pair < pairCount; pair++) {
      const index = row * tile.stride + pair;
      if (isSelfPair(tile, row, pair)) continue;
      if (abs(distances[index] - reversedDistances[index]) > tolerance) return index;
      distances[index] = distances[index] / 2 + reversedDistances[index] / 2;
    }
  }
  return -1;
}
