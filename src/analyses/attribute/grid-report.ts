// The report of `attribute` on a grid: how stable each verdict is, before the report of the best setting.
import { MAX_HEAT_MAP_SIZE } from "../../figures/charts/heat-map.ts";
import type { Leaf } from "../../figures/charts/leaves.ts";
import { drawBarChart, MAX_CHART_ROWS } from "../../figures/charts/rows.ts";
import type { Chart, Figure, Report, TableSection } from "../../figures/types.ts";
import { groupBy } from "../../utils/lists.ts";
import { findVaryingAxes, groupIntoCurves } from "../shared/grid/classifier-view.ts";
import { describeTruncation, joinSentences } from "../shared/reports/format.ts";
import { drawFractionsBySize } from "../shared/reports/grid.ts";
import type { LeafLookup } from "../shared/reports/texts.ts";
import type { AttributeGrid } from "./grid-types.ts";
import { describeStability, formatRunName, formatTextName } from "./grid-view.ts";
import { createStabilityLookup } from "./votes.ts";

interface TextPredictions {
  rowKey: string;
  row: Leaf;
  predictions: { mfw: number; isMajority: boolean }[];
}

/** The least stable texts come first. */
function listPredictions(grid: AttributeGrid, getLeaf: LeafLookup): TextPredictions[] {
  const findStability = createStabilityLookup(grid);
  const allPredictions = grid.runs.flatMap((run) =>
    run.texts.map(({ name, predicted }) => {
      const text = findStability(run, name);
      return { text, mfw: run.settings.mfw as number, isMajority: predicted === text.votes[0].author };
    }),
  );
  return [...Map.groupBy(allPredictions, ({ text }) => text)]
    .sort(([a], [b]) => b.dissent.length - a.dissent.length)
    .map(([text, predictions]) => {
      const { label, isHighlighted } = getLeaf(text.name);
      const row = { label: `${formatTextName({ ...text, name: label })}: ${text.votes[0].author}`, isHighlighted };
      return { rowKey: formatTextName(text), row, predictions };
    });
}

function computeAgreement(predictions: TextPredictions["predictions"]): number {
  return predictions.filter(({ isMajority }) => isMajority).length / predictions.length;
}

function drawAgreementsBySize(texts: TextPredictions[]): Chart {
  const cells = texts.flatMap(({ rowKey, row, predictions }) =>
    groupBy(predictions, ({ mfw }) => mfw).map((group) => ({
      rowKey,
      row,
      mfw: group[0].mfw,
      value: computeAgreement(group),
    })),
  );
  return drawFractionsBySize(cells, "Agreement", [0, 1]);
}

function drawAgreements(texts: TextPredictions[]): Chart {
  const items = texts
    .slice(0, MAX_CHART_ROWS)
    .map(({ rowKey, row, predictions }) => ({ ...row, key: rowKey, value: computeAgreement(predictions) }));
  return drawBarChart(items, { x: { label: "Agreement", domain: [0, 1], isPercent: true } });
}

function buildStabilityFigure(grid: AttributeGrid, getLeaf: LeafLookup): Figure {
  // Without a list of sizes, `mfw` may still vary, as each classifier has its own default.
  const hasSizeAxis = groupIntoCurves(grid.runs.map(({ settings }) => settings)).size < grid.runs.length;
  return {
    name: "stability",
    title: "Stability of each verdict",
    caption: joinSentences(
      `For each text, the fraction of all settings${hasSizeAxis ? " at each size" : ""} that predict the author whom most good settings predict.`,
      describeTruncation(
        hasSizeAxis ? MAX_HEAT_MAP_SIZE : MAX_CHART_ROWS,
        grid.texts.length,
        "text",
        "the least stable",
      ),
    ),
    draw: () => (hasSizeAxis ? drawAgreementsBySize : drawAgreements)(listPredictions(grid, getLeaf)),
  };
}

function buildSettingsTable(grid: AttributeGrid): TableSection {
  const axes = findVaryingAxes(grid.runs.map(({ settings }) => settings));
  const dissentCounts = grid.runs.map(() => 0);
  for (const { dissent } of grid.texts) for (const index of dissent) dissentCounts[index]++;
  return {
    name: "settings",
    title: "The settings",
    caption: "Each setting's held-out accuracy, and the number of texts on which it dissents from the majority.",
    table: {
      header: ["setting", "held-out accuracy", "good", "dissents"],
      rows: grid.runs.map(({ heldOut, isGood }, index) => [
        formatRunName(grid, index, axes),
        heldOut?.accuracy ?? null,
        isGood ? "yes" : "no",
        dissentCounts[index],
      ]),
    },
  };
}

/** `report` is that of the best setting. */
export function addGridSections(report: Report, grid: AttributeGrid | undefined, getLeaf: LeafLookup): Report {
  if (!grid) return report;
  return {
    ...report,
    summary: [
      describeStability(grid),
      `What follows is for the best setting: ${formatRunName(grid, grid.best)}.`,
      ...report.summary,
    ],
    sections: [buildStabilityFigure(grid, getLeaf), buildSettingsTable(grid), ...report.sections],
  };
}
