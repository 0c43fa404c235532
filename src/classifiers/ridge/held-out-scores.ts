// Corrects the closed-form predictions for held-out rows, which still have the targets of the full fit.
import { groupBy, sum } from "../../utils/lists.ts";
import { MIN_OPEN_SET_AUTHORS } from "../shared/predictions.ts";
import type { HeldOutRow, HeldOutScores } from "../shared/types.ts";
import type { HoldOutUnit } from "./row-groups.ts";

/** `predictWithout` scores the validation rows of adjacent units by a fit without those units. */
export function computeHeldOutScores(
  holdOutUnits: HoldOutUnit[],
  authorRowCounts: Float64Array,
  targets: Float64Array,
  predictWithout: (units: HoldOutUnit[]) => HeldOutRow[],
): HeldOutScores {
  const totalRowCount = sum(authorRowCounts);
  const computeBaselines = (rowCount: number): Float64Array =>
    targets.map((target, authorId) => (target * authorRowCounts[authorId]) / rowCount);
  const baselines = computeBaselines(totalRowCount);

  const predictWithoutWork = (unit: HoldOutUnit): HeldOutRow[] => {
    const { authorId, rowCount } = unit;
    const rows = predictWithout([unit]);
    // A fit without this unit would have given its author a higher target.
    for (const { scores } of rows)
      scores[authorId] *= Math.sqrt(authorRowCounts[authorId] / (authorRowCounts[authorId] - rowCount));
    return rows;
  };
  const predictWithoutAuthor = (units: HoldOutUnit[]): HeldOutRow[] => {
    const [{ authorId: withheldId }] = units;
    const rows = predictWithout(units);
    if (rows.length === 0) return rows;
    // The other authors each have a larger share of the remaining rows, and so a higher baseline.
    const raisedBaselines = computeBaselines(totalRowCount - authorRowCounts[withheldId]);
    for (const { scores } of rows) {
      targets.forEach((target, authorId) => {
        const match = (scores[authorId] - raisedBaselines[authorId]) / (target - raisedBaselines[authorId]);
        scores[authorId] = baselines[authorId] + match * (target - baselines[authorId]);
      });
      scores[withheldId] = -Infinity;
    }
    return rows;
  };
  const unitsByAuthor = targets.length < MIN_OPEN_SET_AUTHORS ? [] : groupBy(holdOutUnits, ({ authorId }) => authorId);
  return {
    withoutWork: holdOutUnits.flatMap(predictWithoutWork),
    withoutAuthor: unitsByAuthor.flatMap(predictWithoutAuthor),
    scoreScale: { baselines, targets },
  };
}
