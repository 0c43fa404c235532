// Names and columns for the settings of a grid of classifiers.
import { formatFlag } from "../../../options/flags.ts";
import type { AxisValues } from "./types.ts";

/** Their values need no name. */
const SELF_DESCRIBING_AXES = ["classifier", "features", "measure"];

/** Returns the axes that tell `settings` apart. */
export function findVaryingAxes(settings: readonly AxisValues[]): string[] {
  return Object.keys(settings[0]).filter((axis) => new Set(settings.flatMap((values) => values[axis] ?? [])).size > 1);
}

/** "delta, words, mfw 500, culling 20" */
export function formatSetting(values: AxisValues, axes: readonly string[]): string {
  const terms = axes
    .filter((axis) => values[axis] !== null)
    .map((axis) => (SELF_DESCRIBING_AXES.includes(axis) ? values[axis] : `${axis} ${values[axis]}`));
  return terms.join(", ") || String(values.classifier);
}

/** maxSteps → max_steps */
export function formatColumnName(key: string): string {
  return formatFlag(key).slice(2).replaceAll("-", "_");
}

/** Groups the indices of `settings` into curves over the MFW size, each with its name. */
export function groupIntoCurves(settings: readonly AxisValues[]): Map<string, number[]> {
  const axes = findVaryingAxes(settings).filter((axis) => axis !== "mfw");
  return Map.groupBy(settings.keys(), (index) => formatSetting(settings[index], axes));
}
