import { encodeCsv } from "../../formats/csv.ts";
import { alignColumns, escapeControlCharacters } from "../../formats/terminal.ts";
import type { Table } from "../../formats/view.ts";
import { formatCount, formatPercent } from "../../utils/format.ts";
import { formatAccuracy, formatHeldOutAccuracy } from "../shared/accuracy.ts";
import {
  type DispersedFeature,
  DISPERSION_COLUMNS,
  formatNoteLine,
  listDispersionCells,
  markSingleWork,
} from "../shared/dispersion/view.ts";
import { createDispersionLookup, type DispersionLookup } from "./dispersion.ts";
import { withGridView } from "./grid-view.ts";
import { describeNoneProbabilities, isProbablyNone } from "./open-set.ts";
import type { AttributeResult, Attribution, FeatureContribution } from "./types.ts";

const MAX_SUMMARY_ROWS = 500;
/** With more texts, the summary omits the feature contributions. */
const MAX_TEXTS_WITH_CONTRIBUTIONS = 20;
const MAX_SUMMARY_CONTRIBUTIONS = 6;

type Column = [heading: string, getCell: (text: Attribution) => string | number | null | undefined];

/** The word ‹be› and the character bigram [be] are different features. */
function quoteFeature({ feature, block }: FeatureContribution): string {
  return /^(chars|shapes)/.test(block) ? `[${feature}]` : `‹${feature}›`;
}

function formatContributions(text: Attribution, findDispersion: DispersionLookup): string {
  return text.deciding
    .slice(0, MAX_SUMMARY_CONTRIBUTIONS)
    .map((contribution) =>
      markSingleWork(
        `${contribution.use === "more" ? "+" : "−"}${quoteFeature(contribution)}`,
        findDispersion(text, contribution),
      ),
    )
    .join(" ");
}

/** Returns the features that the summary shows, with their dispersions. */
function listSummaryFeatures(texts: Attribution[], findDispersion: DispersionLookup): DispersedFeature[] {
  return texts.flatMap((text) =>
    text.deciding
      .slice(0, MAX_SUMMARY_CONTRIBUTIONS)
      .map((contribution) => ({ word: quoteFeature(contribution), dispersion: findDispersion(text, contribution) })),
  );
}

/** The main table has no dispersions, so that a model and its training texts give the same one. */
function buildFeatureTable({ texts, dispersions }: AttributeResult): Table {
  const findDispersion = createDispersionLookup(dispersions);
  return {
    header: ["text", "predicted", "feature", "block", "use", "weight", ...DISPERSION_COLUMNS],
    rows: texts.flatMap((text) =>
      text.deciding.map((contribution) => {
        const { feature, block, use, weight } = contribution;
        const dispersionCells = listDispersionCells(findDispersion(text, contribution));
        return [text.name, text.predicted, feature, block, use, weight, ...dispersionCells];
      }),
    ),
  };
}

function dropEmptyColumns(texts: Attribution[], columns: Column[]): Column[] {
  return columns.filter(([, getCell]) => texts.some((text) => (getCell(text) ?? null) !== null));
}

function buildRows(texts: Attribution[], columns: Column[]): (string | number | null)[][] {
  return texts.map((text) => columns.map(([, getCell]) => getCell(text) ?? null));
}

export default withGridView({
  summarySettings: { secondOpinion: true },
  formats: { features: { extensions: [], encode: (result) => encodeCsv(buildFeatureTable(result)) } },

  toTable({ texts }) {
    const columns: Column[] = [
      ["text", (text) => text.name],
      ["author", (text) => text.author],
      ["predicted", (text) => text.predicted],
      ["probability", (text) => text.probability],
      ["margin", (text) => text.margin],
      ["second", (text) => text.candidates[1].author],
      [
        "deciding",
        (text) => text.deciding.map((contribution) => `${contribution.use} ${quoteFeature(contribution)}`).join("; "),
      ],
      ...dropEmptyColumns(texts, [
        ["cosine_delta", (text) => text.cosineDelta],
        ["verdict", (text) => text.verdict],
      ]),
      ["none_probability", (text) => text.noneProbability],
    ];
    return { header: columns.map(([heading]) => heading), rows: buildRows(texts, columns) };
  },

  async toSummary(result) {
    const { classifier, features, texts, heldOut, scorecard: metrics, dispersions } = result;
    const columns = dropEmptyColumns(texts, [
      ["text", (text) => text.name],
      ["label", (text) => text.author],
      ["predicted", (text) => text.predicted],
      ["probability", ({ probability }) => (probability === null ? null : formatPercent(probability))],
      ["none", ({ noneProbability }) => (noneProbability === null ? null : formatPercent(noneProbability))],
      ["margin", (text) => text.margin.toFixed(3)],
      ["second", (text) => text.candidates[1].author],
      ["Cosine Delta", (text) => text.cosineDelta],
      ["verified", (text) => text.verdict],
      ["", (text) => (isProbablyNone(text) ? "probably none of them" : null)],
    ]);
    const header = columns.map(([heading]) => heading);
    const sections = [await alignColumns(header, buildRows(texts.slice(0, MAX_SUMMARY_ROWS), columns))];
    if (texts.length > MAX_SUMMARY_ROWS) {
      sections.push(
        `These are the first ${MAX_SUMMARY_ROWS} of ${formatCount(texts.length, "text")}. Use -o FILE.csv for all of them.\n`,
      );
    }
    if (texts.length <= MAX_TEXTS_WITH_CONTRIBUTIONS && texts.some((text) => text.deciding.length > 0)) {
      const findDispersion = createDispersionLookup(dispersions);
      const rows = texts.map((text) => [text.name, formatContributions(text, findDispersion)]);
      sections.push(await alignColumns(["text", "top features: more (+) or less (−)"], rows));
      const note = formatNoteLine(listSummaryFeatures(texts, findDispersion));
      if (note) sections.push(note);
    }
    const lines = [
      escapeControlCharacters(describeNoneProbabilities(result) || ""),
      `Classifier: ${classifier} on ${escapeControlCharacters(features)}.`,
      heldOut && formatHeldOutAccuracy(heldOut),
      metrics && `Accuracy on the labeled texts: ${formatAccuracy(metrics)}.`,
    ];
    return `${sections.join("\n")}\n${lines.filter(Boolean).join("\n")}\n`;
  },
});
