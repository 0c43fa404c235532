import { encodeCsv } from "../../formats/csv.ts";
import { formatTablePreview, escapeControlCharacters } from "../../formats/terminal.ts";
import type { Chunks, Table, View } from "../../formats/view.ts";
import { UsageError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";
import type { ProjectResult } from "./types.ts";

const MAX_DESCRIBED_AXES = 5;
const FEATURES_PER_DIRECTION = 6;

function buildCoordinateTable({ texts, axes, coordinates }: ProjectResult): Table {
  return {
    header: ["text", "author", ...axes.map(({ name }) => name)],
    rows: texts.map(({ name, author }, row) => [name, author, ...coordinates[row]]),
  };
}

/** Formats an axis's fraction of the variance, and the features with the largest loadings of each sign. */
function describeAxis({ axes, loadings = [] }: ProjectResult, axis: number): string {
  const featureLines = [1, -1].map((sign) => {
    const topLoadings = loadings
      .filter(({ values }) => sign * values[axis] > 0)
      .sort((a, b) => sign * (b.values[axis] - a.values[axis]))
      .slice(0, FEATURES_PER_DIRECTION);
    const names = topLoadings.map(({ feature }) => escapeControlCharacters(feature)).join(", ");
    return names && `  ${sign > 0 ? "high" : "low "}  ${names}\n`;
  });
  return `${axes[axis].name}: ${(100 * axes[axis].share).toFixed(1)}% of the variance\n${featureLines.join("")}`;
}

function encodeLoadings({ axes, loadings }: ProjectResult): Chunks {
  if (!loadings)
    throw new UsageError('MDS has no loadings. Use `method: "pca"`, or another `format`.', {
      code: "CONFLICTING_OPTIONS",
    });
  const header = ["feature", ...axes.map(({ name }) => name)];
  return encodeCsv({ header, rows: loadings.map(({ feature, values }) => [feature, ...values]) });
}

export default {
  figureSettings: { scree: 10 },
  toTable: buildCoordinateTable,
  async toSummary(result, width) {
    const { method, basis, mfw, axes } = result;
    const title = `${method.toUpperCase()} (${escapeControlCharacters(basis)}) of ${formatCount(mfw, "feature")}`;
    const descriptions = axes.slice(0, MAX_DESCRIBED_AXES).map((_, axis) => describeAxis(result, axis));
    return `${title}\n\n${descriptions.join("")}\n${await formatTablePreview(buildCoordinateTable(result), width)}`;
  },
  toMatrix: ({ coordinates, axes }) => ({
    shape: [coordinates.length, axes.length],
    rows: coordinates.map((row) => Float64Array.from(row)),
  }),
  formats: { loadings: { extensions: [], encode: encodeLoadings } },
} satisfies View<ProjectResult>;
