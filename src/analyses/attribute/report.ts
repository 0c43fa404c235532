import { groupSort, rollups, sort } from "d3";
import { MAX_LISTED_NAMES } from "../../corpus/validation.ts";
import { drawBarChart, drawDotChart, MAX_CHART_ROWS, type RowItem } from "../../figures/charts/rows.ts";
import type { Axis } from "../../figures/drawing/axes.ts";
import { LABEL_ARROW } from "../../figures/drawing/text.ts";
import type { FigureOptions } from "../../figures/options.ts";
import type { Figure, Report } from "../../figures/types.ts";
import { formatCount, formatInteger, formatList, formatPercent } from "../../utils/format.ts";
import { formatAccuracy } from "../shared/accuracy.ts";
import { buildFeatureLabel } from "../shared/dispersion/report.ts";
import { buildConfusionFigure } from "../shared/reports/classification.ts";
import {
  quoteFeature,
  formatFeatureLabel,
  joinSentences,
  describeTruncation,
  filterSentences,
} from "../shared/reports/format.ts";
import { createLeafLookup, type LeafLookup } from "../shared/reports/texts.ts";
import { createDispersionLookup, type DispersionLookup } from "./dispersion.ts";
import { addGridSections } from "./grid-report.ts";
import { describeNoneProbabilities } from "./open-set.ts";
import type { AttributeResult, Attribution } from "./types.ts";

/** Up to this many texts get a panel each. */
const MAX_PANELS = 12;

const PROBABILITY_AXIS: Axis = { label: "Probability", domain: [0, 1], isPercent: true };

function describePredictions(texts: Attribution[]): string {
  if (texts.length === 1) {
    const [{ name, predicted, probability }] = texts;
    return `${name} is attributed to ${predicted}${probability === null ? "" : `, with a probability of ${formatPercent(probability)}`}.`;
  }
  const authorCounts = rollups(
    texts,
    ({ length }) => length,
    ({ predicted }) => predicted,
  );
  if (authorCounts.length === 1)
    return `All ${formatCount(texts.length, "text")} are attributed to ${authorCounts[0][0]}.`;
  const entries = sort(authorCounts, ([, count]) => -count).map(
    ([author, count]) => `${author} (${formatInteger(count)})`,
  );
  return `The ${formatCount(texts.length, "text")} are attributed to ${formatList(entries, "and", 5)}.`;
}

/** Describes the results of the options `verify` and `secondOpinion`. */
function describeChecks(texts: Attribution[]): (string | false)[] {
  const dissents = texts.flatMap(({ name, predicted, cosineDelta = predicted }) =>
    cosineDelta === predicted ? [] : `${name} to ${cosineDelta} instead of ${predicted}`,
  );
  const formatMatchCount = (predicate: (text: Attribution) => boolean): string =>
    `${formatInteger(texts.filter(predicate).length)} of ${formatCount(texts.length, "text")}`;
  return [
    texts[0].verdict !== undefined &&
      `Verification confirms the author of ${formatMatchCount((text) => text.verdict === "same")}, and rejects that of ${formatMatchCount((text) => text.verdict === "different")}.`,
    texts[0].cosineDelta !== undefined &&
      `Cosine Delta agrees on ${formatMatchCount((text) => text.cosineDelta === text.predicted)}.`,
    dissents.length > 0 && `It attributes ${formatList(dissents, "and", MAX_LISTED_NAMES)}.`,
  ];
}

function buildCandidatesFigure(texts: Attribution[], getLeaf: LeafLookup, isCalibrated: boolean): Figure {
  const maxCandidateCount = texts.length === 1 ? 12 : 5;
  const items = texts.flatMap(({ name, candidates }) =>
    candidates.slice(0, maxCandidateCount).map(({ author, probability, score }, rank): RowItem => ({
      panel: getLeaf(name).label,
      panelKey: name,
      label: author,
      isHighlighted: rank === 0 && getLeaf(name).isHighlighted,
      value: isCalibrated ? probability! : score,
    })),
  );
  return {
    name: "candidates",
    title: "Ranked candidates",
    caption: joinSentences(
      isCalibrated
        ? "The probability of each author, given that one of the known authors wrote the text."
        : "Each author's score; higher is more likely. Not every text has a probability: see the warnings above.",
      describeTruncation(maxCandidateCount, texts[0].candidates.length, "author"),
    ),
    draw: () =>
      isCalibrated ? drawBarChart(items, { x: PROBABILITY_AXIS }) : drawDotChart(items, { x: { label: "Score" } }),
  };
}

/** The figure has a row per text or, if there are too many texts for that, per predicted author. */
function buildOverviewFigure(texts: Attribution[], getLeaf: LeafLookup, isCalibrated: boolean): Figure {
  const hasRowPerText = texts.length <= MAX_CHART_ROWS;
  const authors = groupSort(
    texts,
    ({ length }) => -length,
    ({ predicted }) => predicted,
  );
  const visibleTexts = hasRowPerText
    ? texts
    : authors.slice(0, MAX_CHART_ROWS).flatMap((author) => texts.filter(({ predicted }) => predicted === author));
  const items = visibleTexts.map(({ name, predicted, probability, margin }): RowItem => {
    const value = isCalibrated ? probability! : margin;
    const { label, isHighlighted } = getLeaf(name);
    return hasRowPerText
      ? { key: name, label: label + LABEL_ARROW + predicted, group: predicted, value, isHighlighted }
      : { label: predicted, note: label, value, isHighlighted };
  });
  return {
    name: "verdicts",
    title: "The predicted author of each text",
    caption: joinSentences(
      `A dot for each text, at its predicted author's ${isCalibrated ? "probability" : "margin over the runner-up"}.`,
      describeTruncation(MAX_CHART_ROWS, authors.length, "author", "the most frequent"),
    ),
    draw: () => drawDotChart(items, { x: isCalibrated ? PROBABILITY_AXIS : { label: "Margin" } }),
  };
}

function buildNoneFigure(texts: Attribution[], getLeaf: LeafLookup, nonePrior: number): Figure | false {
  const items = texts.flatMap(({ name, noneProbability }): RowItem[] =>
    noneProbability === null ? [] : [{ ...getLeaf(name), key: name, value: noneProbability }],
  );
  const visibleItems =
    items.length > MAX_CHART_ROWS ? sort(items, ({ value }) => -value).slice(0, MAX_CHART_ROWS) : items;
  return (
    items.length > 0 && {
      name: "none",
      title: "The probability that no known author wrote the text",
      caption: joinSentences(
        `Calibrated on known works with their author withheld, at a prior of ${formatPercent(nonePrior)}.`,
        describeTruncation(MAX_CHART_ROWS, items.length, "text", "the most probable"),
      ),
      draw: () => drawBarChart(visibleItems, { x: PROBABILITY_AXIS }),
    }
  );
}

function buildContributionsFigure(
  texts: Attribution[],
  getLeaf: LeafLookup,
  findDispersion: DispersionLookup,
): Figure | false {
  const groups = ["the text has more of it", "the text has less"];
  const items = texts.flatMap((text) =>
    text.deciding.slice(0, texts.length > 4 ? 8 : 10).map((contribution): RowItem => {
      const { feature, block, use, weight } = contribution;
      const label = /^(chars|shapes)/.test(block) ? quoteFeature(formatFeatureLabel(feature)) : feature;
      return {
        ...buildFeatureLabel(label, findDispersion(text, contribution)),
        panel: getLeaf(text.name).label + LABEL_ARROW + text.predicted,
        panelKey: text.name,
        group: groups[use === "more" ? 0 : 1],
        value: weight,
      };
    }),
  );
  return (
    items.length > 0 && {
      name: "features",
      title: "The top feature contributions",
      caption:
        "The features that most favor the predicted author over the runner-up. More and less are relative to the value expected from the runner-up. Character n-grams are in quotation marks.",
      draw: () => drawBarChart(items, { x: { label: "Weight" }, groups }),
    }
  );
}

function buildSingleReport(result: AttributeResult, getLeaf: LeafLookup): Report {
  const { classifier, authors, texts, heldOut, scorecard: metrics, caveats: warnings } = result;
  const isCalibrated = texts.every(({ probability }) => probability !== null);
  const hasPanels = texts.length <= MAX_PANELS;
  return {
    title: "Authorship attribution",
    summary: filterSentences(
      describePredictions(texts),
      describeNoneProbabilities(result),
      ...describeChecks(texts),
      metrics && `On the labeled texts, the accuracy is ${formatAccuracy(metrics)}.`,
      heldOut &&
        `Among ${formatCount(authors.length, "known author")}, with each ${heldOut.groupBy ?? "work"} held out in turn, the accuracy of ${classifier} on passages is ${formatAccuracy(heldOut)}.`,
      ...warnings,
    ),
    sections: [
      (hasPanels ? buildCandidatesFigure : buildOverviewFigure)(texts, getLeaf, isCalibrated),
      hasPanels && buildContributionsFigure(texts, getLeaf, createDispersionLookup(result.dispersions)),
      !hasPanels && metrics !== null && buildConfusionFigure("confusion", "Confusion matrix", metrics),
      buildNoneFigure(texts, getLeaf, result.nonePrior),
    ],
  };
}

export default function buildReport(result: AttributeResult, options: FigureOptions): Report {
  // Each `segment` of a grid gives other texts.
  const texts = (result.grid?.runs ?? [result]).flatMap((run) => run.texts);
  const getLeaf = createLeafLookup(texts, options);
  return addGridSections(buildSingleReport(result, getLeaf), result.grid, getLeaf);
}
