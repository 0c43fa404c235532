// The rounds of the General Impostors method (Koppel and Winter 2014), for all candidates at once. A candidate wins a
// round if one of its texts is more similar to the passage than every impostor text of the other authors.
import { TextGroups } from "../../clustering/groups";
import { allocateArray, createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { ReferenceMatrix } from "./reference-matrix";

/**
 * The role of a text in a round. A `Reference` counts for its author, an `Impostor` also competes against the other
 * authors, and an `Excluded` text is ignored.
 */
export const enum TextRole {
  Reference,
  Impostor,
  Excluded,
}

@unmanaged
class RoundScorer {
  references: ReferenceMatrix;
  roundCount: u32;
  authors: TextGroups;
  /** A row per round, with a `TextRole` per text. */
  roles: Ptr<u8>;
  /** Per author, over its texts in the round. */
  maxSimilarities: Ptr<f64>;
  /** Per author, the number of rounds in which it had a text and another author had an impostor. */
  roundCounts: Ptr<u32>;
}

/** Returns a scorer for `roundCount` rounds. `roles` has a row per round, with a `TextRole` per reference text. */
export function createRoundScorer(
  references: ReferenceMatrix,
  roundCount: u32,
  authors: TextGroups,
  roles: Ptr<u8>,
): RoundScorer {
  if (!ASC_NO_ASSERT) {
    assert(roundCount <= references.subsetCount, "roundCount must not exceed subsetCount");
    assert(authors.textCount == references.textCount, "authors must label every reference text");
  }
  const scorer = createStruct<RoundScorer>();
  scorer.references = references;
  scorer.roundCount = roundCount;
  scorer.authors = authors;
  scorer.roles = roles;
  scorer.maxSimilarities = allocateArray<f64>(authors.groupCount);
  scorer.roundCounts = allocateArray<u32>(authors.groupCount);
  return scorer;
}

/** Adds 1 to the entry in `winCounts` of each author who wins `round`. */
function scoreRound(scorer: RoundScorer, round: u32, isExcluded: Ptr<u8>, winCounts: Ptr<f64>): void {
  const authors = scorer.authors;
  const roles = scorer.roles.offsetBy(round * authors.textCount);
  const similarities = scorer.references.similarities.offsetBy(round * scorer.references.stride);
  // Each author competes against the most similar impostor, except its own author, who competes against the second.
  let maxImpostorSimilarity = -Infinity;
  let secondImpostorSimilarity = -Infinity;
  let maxImpostorAuthor: u32 = 0;
  for (let author: u32 = 0; author < authors.groupCount; author++) {
    let maxSimilarities = f64x2.splat(-Infinity); // of all its texts, and of the drawn ones
    for (let member = authors.starts[author], end = authors.starts[author + 1]; member < end; member++) {
      const text = authors.members[member];
      if (isExcluded[text] || roles[text] == TextRole.Excluded) continue;
      const laneMask = i64x2(-1, -i64(roles[text] == TextRole.Impostor));
      const similarity = similarities.loadSplat(text);
      maxSimilarities = f64x2.pmax(maxSimilarities, v128.bitselect(similarity, maxSimilarities, laneMask));
    }
    scorer.maxSimilarities[author] = f64x2.extract_lane(maxSimilarities, 0);
    const impostorSimilarity = f64x2.extract_lane(maxSimilarities, 1);
    if (impostorSimilarity > maxImpostorSimilarity) {
      secondImpostorSimilarity = maxImpostorSimilarity;
      maxImpostorSimilarity = impostorSimilarity;
      maxImpostorAuthor = author;
    } else if (impostorSimilarity > secondImpostorSimilarity) secondImpostorSimilarity = impostorSimilarity;
  }

  for (let author: u32 = 0; author < authors.groupCount; author++) {
    const competingSimilarity = author == maxImpostorAuthor ? secondImpostorSimilarity : maxImpostorSimilarity;
    if (competingSimilarity == -Infinity || scorer.maxSimilarities[author] == -Infinity) continue;
    scorer.roundCounts[author] += 1;
    winCounts[author] += f64(scorer.maxSimilarities[author] > competingSimilarity);
  }
}

/**
 * Writes to `scores` the fraction of the rounds that each author wins, for the passage of the last
 * `computePassageSimilarities`. Ignores the texts whose entry in `isExcluded` is not 0.
 */
export function scoreImpostorRounds(scorer: RoundScorer, isExcluded: Ptr<u8>, scores: Ptr<f64>): void {
  const authorCount = scorer.authors.groupCount;
  scores.clear(authorCount);
  scorer.roundCounts.clear(authorCount);
  for (let round: u32 = 0; round < scorer.roundCount; round++) scoreRound(scorer, round, isExcluded, scores);
  for (let author: u32 = 0; author < authorCount; author++) scores[author] /= <f64>max(scorer.roundCounts[author], 1);
}
