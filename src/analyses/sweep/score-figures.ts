// The figures of a sweep's scores: curves, heat maps or dot plots, depending on the size of its grid.
import { group, sort } from "d3";
import { isLowerBetter } from "../../clustering/scores.ts";
import { drawDotChart, MAX_CHART_ROWS } from "../../figures/charts/rows.ts";
import { COLORS } from "../../figures/drawing/palette.ts";
import type { Figure } from "../../figures/types.ts";
import { formatCount } from "../../utils/format.ts";
import { sampleEvenly } from "../../utils/lists.ts";
import { describeTruncation, filterSentences, joinSentences } from "../shared/reports/format.ts";
import {
  drawScoreCurves,
  drawScoreHeatMap,
  formatCommonScoreName,
  formatMethodTitle,
  formatScoreName,
  formatShortScoreName,
  formatVariantName,
  hasMaximumOfOne,
  isAdjustedRand,
} from "../shared/reports/scores.ts";
import type { SweepResult } from "./types.ts";

type Row = SweepResult["rows"][number];
type Method = SweepResult["methods"][number];

const MAX_PANELS = 12;
const MAX_CURVE_POINTS = 200;
const MAX_HEAT_MAP_COLUMNS = 50;
/** With more methods than this, a heat map is drawn in addition to the curves. */
const MAX_METHODS_WITHOUT_HEAT_MAP = 8;

export function listDistinct<Item, Key>(items: readonly Item[], getKey: (item: Item) => Key): Key[] {
  return [...new Set(items.map(getKey))];
}

/** Returns the methods of one eval, best first. */
export function rankMethods(methods: Method[], evalName: string): Method[] {
  const sign = isLowerBetter(evalName) ? 1 : -1;
  return sort(
    methods.filter((method) => method.eval === evalName),
    ({ mean }) => sign * mean,
  );
}

/** The figure has a panel for each corpus, variant and eval of `rows`. */
function buildCurvesFigure(name: string, rows: Row[]): Figure {
  const evals = listDistinct(rows, (row) => row.eval);
  const variantCount = listDistinct(rows, formatVariantName).length;
  const mfwSizes = listDistinct(rows, ({ mfw }) => mfw);
  const visibleSizes = new Set(sampleEvenly(mfwSizes, MAX_CURVE_POINTS));
  const getPanelName = (row: Row): string =>
    filterSentences(
      row.corpus,
      variantCount > 1 && (formatVariantName(row) || "no transform, no norm"),
      evals.length > 1 && formatShortScoreName(row.eval),
    ).join(": ");
  const panelsPerCorpus = variantCount * evals.length;
  const hasRowPerCorpus = rows[0].corpus !== undefined && panelsPerCorpus > 1 && panelsPerCorpus <= 4;
  return {
    name,
    title: `${formatCommonScoreName(evals)} by the number of words`,
    caption: joinSentences(
      "How well each measure recovers the authors as more of the most frequent words are used.",
      evals.some(isAdjustedRand) && "An adjusted Rand index (ARI) of 1 is perfect, and 0 is chance.",
      describeTruncation(MAX_CURVE_POINTS, mfwSizes.length, "size", "an evenly spaced"),
    ),
    draw: () =>
      drawScoreCurves(
        rows.filter(({ mfw }) => visibleSizes.has(mfw)),
        getPanelName,
        { columnCount: hasRowPerCorpus ? panelsPerCorpus : undefined },
      ),
  };
}

function buildHeatMapFigure(name: string, rows: Row[], methods: Method[]): Figure {
  const mfwSizes = listDistinct(rows, ({ mfw }) => mfw);
  const methodTitles = methods.slice(0, MAX_CHART_ROWS).map(formatMethodTitle);
  return {
    name,
    title: `${formatScoreName(rows[0].eval)} of every method`,
    caption: joinSentences(
      "A row for each method, with the best mean score at the top.",
      describeTruncation(MAX_CHART_ROWS, methods.length, "method", "the best"),
      describeTruncation(MAX_HEAT_MAP_COLUMNS, mfwSizes.length, "size", "an evenly spaced"),
    ),
    draw: () => drawScoreHeatMap(rows, methodTitles, sampleEvenly(mfwSizes, MAX_HEAT_MAP_COLUMNS), rows[0].corpus),
  };
}

/** The figure has a panel per corpus. `methods` are ranked. */
function buildDotPlotFigure(name: string, methods: Method[]): Figure {
  const label = formatScoreName(methods[0].eval);
  const methodTitles = listDistinct(methods, formatMethodTitle);
  const visibleTitles = new Set(methodTitles.slice(0, MAX_CHART_ROWS));
  const items = methods
    .map((method) => ({ panel: method.corpus, label: formatMethodTitle(method), value: method.mean }))
    .filter((item) => visibleTitles.has(item.label));
  return {
    name,
    title: `${label} of every method`,
    caption: joinSentences(
      `At ${formatCount(methods[0].best.from, "word")}.`,
      describeTruncation(MAX_CHART_ROWS, methodTitles.length, "method", "the best"),
    ),
    draw: () => drawDotChart(items, { x: { label }, hasSharedRows: true }),
  };
}

/** Builds a figure for each corpus. With several corpora, the figures are numbered and named after them. */
function buildPerCorpus(rows: Row[], buildFigure: (corpusRows: Row[]) => Figure): Figure[] {
  return Array.from(
    group(rows, ({ corpus }) => corpus),
    ([corpus, corpusRows], index) => {
      const figure = buildFigure(corpusRows);
      if (corpus === undefined) return figure;
      return { ...figure, name: `${figure.name}-${index + 1}`, title: `${corpus}: ${figure.title}` };
    },
  );
}

/** Returns curves if there are few enough to distinguish, and heat maps if there are many. */
export function buildScoreFigures(rows: Row[], methods: Method[]): Figure[] {
  const corpusCount = listDistinct(methods, ({ corpus }) => corpus).length;
  const variantCount = listDistinct(methods, formatVariantName).length;
  const measureCount = listDistinct(methods, ({ measure }) => measure).length;
  const hasSingleSize = rows.length === methods.length;
  const hasCurves = !hasSingleSize && measureCount <= COLORS.length && variantCount <= MAX_PANELS;
  const rowsByEval = group(rows, (row) => row.eval);
  const hasPanelPerEval =
    rowsByEval.size > 1 &&
    [...rowsByEval.keys()].every(hasMaximumOfOne) &&
    (corpusCount === 1 || corpusCount * rowsByEval.size <= MAX_PANELS);
  if (hasCurves && variantCount === 1 && hasPanelPerEval) return [buildCurvesFigure("scores", rows)];

  return [...rowsByEval].flatMap(([evalName, evalRows]) => {
    const name = evalName.replace(":", "-");
    const rankedMethods = rankMethods(methods, evalName);
    if (hasSingleSize) return [buildDotPlotFigure(name, rankedMethods)];
    const buildCurves = (): Figure[] =>
      variantCount === 1 || corpusCount * variantCount <= MAX_PANELS
        ? [buildCurvesFigure(name, evalRows)]
        : buildPerCorpus(evalRows, (corpusRows) => buildCurvesFigure(name, corpusRows));
    const buildHeatMap = (corpusRows: Row[]): Figure =>
      buildHeatMapFigure(
        `${name}-map`,
        corpusRows,
        rankedMethods.filter(({ corpus }) => corpus === corpusRows[0].corpus),
      );
    const hasHeatMap = !hasCurves || rankedMethods.length > corpusCount * MAX_METHODS_WITHOUT_HEAT_MAP;
    return [...(hasCurves ? buildCurves() : []), ...(hasHeatMap ? buildPerCorpus(evalRows, buildHeatMap) : [])];
  });
}
