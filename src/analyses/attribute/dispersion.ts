import type { TrainingData } from "../../classifiers/pipeline.ts";
import type { Contribution } from "../../classifiers/shared/types.ts";
import { computeDispersions, type Dispersion } from "../shared/dispersion/dispersion.ts";
import type { Attribution, FeatureContribution, FeatureDispersion } from "./types.ts";

/** Returns the author who uses a deciding feature more: the predicted one if the text has more of it, else the runner-up. */
function getMainUser({ candidates }: Attribution, { use }: FeatureContribution): string {
  return candidates[use === "more" ? 0 : 1].author;
}

/** `contributions` has those of each attribution, in the order of its `deciding`. */
export function listFeatureDispersions(
  { samples, features: { selection } }: TrainingData,
  attributions: Attribution[],
  contributions: Contribution[][],
): FeatureDispersion[] {
  const worksByRow = new Map(samples.flatMap(({ info, rows }) => rows.map((row) => [row, info.work])));
  const rowsByAuthor = new Map<string | null, number[]>();
  for (const { info, rows } of samples) for (const row of rows) rowsByAuthor.getOrInsert(info.author, []).push(row);

  const requestsByKey = new Map<string, Omit<FeatureDispersion, "dispersion"> & { rows: number[]; column: number }>();
  for (const [textIndex, attribution] of attributions.entries()) {
    for (const [index, contribution] of attribution.deciding.entries()) {
      const [author, { column }] = [getMainUser(attribution, contribution), contributions[textIndex][index]];
      const { feature, block } = contribution;
      requestsByKey.set(`${column} ${author}`, { author, feature, block, rows: rowsByAuthor.get(author)!, column });
    }
  }
  const requests = [...requestsByKey.values()];
  return computeDispersions(selection.blocks, (row) => worksByRow.get(row)!, requests).flatMap((dispersion, index) => {
    const { author, feature, block } = requests[index];
    return dispersion ? { author, feature, block, dispersion } : [];
  });
}

/** Returns the dispersion of a deciding feature of `text`, if it has one. */
export type DispersionLookup = (text: Attribution, contribution: FeatureContribution) => Dispersion | undefined;

export function createDispersionLookup(dispersions: readonly FeatureDispersion[]): DispersionLookup {
  const formatKey = (author: string, { block, feature }: Pick<FeatureContribution, "block" | "feature">): string =>
    JSON.stringify([author, block, feature]);
  const dispersionsByKey = new Map(dispersions.map((entry) => [formatKey(entry.author, entry), entry.dispersion]));
  return (text, contribution) => dispersionsByKey.get(formatKey(getMainUser(text, contribution), contribution));
}
