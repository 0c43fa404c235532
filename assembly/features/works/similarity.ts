// Decides whether two sketches are of one text.
//
// Pearson's chi-squared statistic for two independent samples is about 1 per bucket even if they have the same word
// probabilities, and is higher for real texts. For two versions of a text it is about the fraction of words that differ.
import { Ptr } from "../../engine/pointer";
import { CHECKSUM_INDEX, IS_ESTIMATE_INDEX, SKETCH_BUCKET_COUNT } from "./sketch";

/** Shorter texts often differ by one word although they are distinct. */
const MIN_EXTENDED_LENGTH: f64 = 20;
/** A text may be extended by one word, and by this fraction of its length up to MAX_ADDED_WORDS. */
const MAX_ADDED_FRACTION: f64 = 0.01;
const MAX_ADDED_WORDS: f64 = 20;

/** The limit of the statistic per bucket for long texts. At HALF_TOLERANCE_LENGTH words it is half of that. */
const MAX_TOLERANCE: f64 = 0.4;
const HALF_TOLERANCE_LENGTH: f64 = 1000;
/** Rounded relative frequencies vary less than counts do. */
const MAX_ESTIMATE_TOLERANCE: f64 = 0.1;
/** The limit of each bucket's term, so that respelling a few frequent words has a bounded effect. */
const MAX_TERM: f32 = 3;
const MIN_LENGTH_RATIO: f64 = 0.6;
/** The negated logarithm of the highest probability that independent texts are similar enough by chance. */
const MIN_EVIDENCE: f64 = 18;

function sumFloatLanes(vector: v128): f32 {
  const pairSums = f32x4.add(vector, f32x4.shuffle(vector, vector, 2, 3, 0, 1));
  return f32x4.extract_lane(pairSums, 0) + f32x4.extract_lane(pairSums, 1);
}

/** Whether the two texts have the same words, or `longer` has those of `shorter` and very few more. */
export function isExtension(shorter: Ptr<u32>, shorterLength: f64, longer: Ptr<u32>, longerLength: f64): bool {
  const addedCount = longerLength - shorterLength;
  if (addedCount == 0) {
    if (shorter[CHECKSUM_INDEX] != longer[CHECKSUM_INDEX]) return false;
  } else if (
    shorterLength < MIN_EXTENDED_LENGTH ||
    addedCount > min(1 + MAX_ADDED_FRACTION * shorterLength, MAX_ADDED_WORDS)
  ) {
    return false;
  }
  for (let bucket: u32 = 0; bucket < SKETCH_BUCKET_COUNT; bucket += 4)
    if (v128.any_true(i32x4.gt_s(shorter.loadVector(bucket), longer.loadVector(bucket)))) return false;
  return true;
}

/** Whether the two texts' word counts are too similar for independent texts. */
export function isNearCopy(shorter: Ptr<u32>, shorterLength: f64, longer: Ptr<u32>, longerLength: f64): bool {
  const isEstimate = (shorter[IS_ESTIMATE_INDEX] | longer[IS_ESTIMATE_INDEX]) != 0;
  if (!isEstimate && shorterLength < MIN_LENGTH_RATIO * longerLength) return false;
  const relativeShortness = HALF_TOLERANCE_LENGTH / shorterLength;
  let tolerance = MAX_TOLERANCE / (1 + relativeShortness * relativeShortness);
  if (isEstimate) tolerance = min(tolerance, MAX_ESTIMATE_TOLERANCE);

  const maxStatistic = f32(tolerance * SKETCH_BUCKET_COUNT);
  const shorterWeight = f32x4.splat(f32(sqrt(longerLength / shorterLength)));
  const longerWeight = f32x4.splat(f32(sqrt(shorterLength / longerLength)));
  const ones = f32x4.splat(1);
  let terms = f32x4.splat(0);
  let occupiedCounts = f32x4.splat(0);
  for (let bucket: u32 = 0; bucket < SKETCH_BUCKET_COUNT; bucket += 4) {
    const a = f32x4.convert_i32x4_s(shorter.loadVector(bucket));
    const b = f32x4.convert_i32x4_s(longer.loadVector(bucket));
    const difference = f32x4.sub(f32x4.mul(a, shorterWeight), f32x4.mul(b, longerWeight));
    const total = f32x4.add(a, b);
    const term = f32x4.div(f32x4.mul(difference, difference), f32x4.pmax(total, ones));
    terms = f32x4.add(terms, f32x4.pmin(term, f32x4.splat(MAX_TERM)));
    occupiedCounts = f32x4.add(occupiedCounts, f32x4.pmin(total, ones));
    if (bucket % 32 == 28 && sumFloatLanes(terms) > maxStatistic) return false;
  }
  const occupiedCount = f64(sumFloatLanes(occupiedCounts));
  const ratio = sumFloatLanes(terms) / occupiedCount;
  // The tolerance must allow one changed word, since two words in the same bucket give a statistic of 0.
  if (ratio > tolerance || tolerance * occupiedCount < 1) return false;
  // The Chernoff bound on the lower tail of the chi-squared distribution.
  return (occupiedCount / 2) * (ratio - 1 - Math.log(ratio)) >= MIN_EVIDENCE;
}
