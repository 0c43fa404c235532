// Dispersion in tables, summaries and figures.
import { escapeControlCharacters } from "../../../formats/terminal.ts";
import type { ScalarCell } from "../../../formats/view.ts";
import { formatList, formatPercent } from "../../../utils/format.ts";
import type { Dispersion } from "./dispersion.ts";

type OptionalDispersion = Dispersion | null | undefined;

export interface DispersedFeature {
  word: string;
  dispersion: OptionalDispersion;
}

export const DISPERSION_COLUMNS = ["dp", "top_work", "top_work_share", "single_work"];

const MAX_LISTED_FEATURES = 8;
const SINGLE_WORK_MARK = "†";
export const SINGLE_WORK_KEY = `${SINGLE_WORK_MARK} rests on a single work`;

/** Returns the cells of DISPERSION_COLUMNS. */
export function listDispersionCells(dispersion: OptionalDispersion): ScalarCell[] {
  if (!dispersion) return DISPERSION_COLUMNS.map(() => null);
  return [dispersion.dp, dispersion.work, dispersion.share, Number(dispersion.singleWork)];
}

export function formatDp(dispersion: OptionalDispersion): string {
  return dispersion?.dp.toFixed(2) ?? "";
}

export function markSingleWork(label: string, dispersion: OptionalDispersion): string {
  return dispersion?.singleWork ? label + SINGLE_WORK_MARK : label;
}

/** "DP 0.52, 24% in gaskell_mary" */
export function describeDispersion(dispersion: OptionalDispersion): string | undefined {
  return dispersion
    ? `DP ${formatDp(dispersion)}, ${formatPercent(dispersion.share)} in ${dispersion.work}`
    : undefined;
}

/** Returns "mary (24% in gaskell_mary)" for each distinct feature that rests on a single work. */
function listSingleWorkFeatures(features: readonly DispersedFeature[]): string[] {
  const descriptions = features.flatMap(({ word, dispersion }) =>
    dispersion?.singleWork ? `${word} (${formatPercent(dispersion.share)} in ${dispersion.work})` : [],
  );
  return [...new Set(descriptions)];
}

/** Returns the note on the features that `markSingleWork` marks, or "" if there are none. */
export function formatSingleWorkNote(features: readonly DispersedFeature[]): string {
  const descriptions = listSingleWorkFeatures(features);
  return descriptions.length === 0
    ? ""
    : `${SINGLE_WORK_KEY}: ${formatList(descriptions, "and", MAX_LISTED_FEATURES)}.`;
}

/** The same note as a line for a terminal. */
export function formatNoteLine(features: readonly DispersedFeature[]): string {
  const note = formatSingleWorkNote(features);
  return note && `${escapeControlCharacters(note)}\n`;
}
