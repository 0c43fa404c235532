import { joinTooltipLines } from "../../../figures/charts/data.ts";
import type { RowItem } from "../../../figures/charts/rows.ts";
import type { Dispersion } from "./dispersion.ts";
import { describeDispersion, markSingleWork, SINGLE_WORK_KEY } from "./view.ts";

/** Returns the texts of a feature's row in a chart. `note` is the first extra line of its tooltip. */
export function buildFeatureLabel(
  label: string,
  dispersion: Dispersion | null | undefined,
  note?: string,
): Pick<RowItem, "label" | "note" | "footnote"> {
  return {
    label: markSingleWork(label, dispersion),
    note: joinTooltipLines(note, describeDispersion(dispersion)),
    footnote: dispersion?.singleWork ? SINGLE_WORK_KEY : undefined,
  };
}
