import { alignColumns, escapeControlCharacters } from "../../formats/terminal.ts";
import type { Table, View } from "../../formats/view.ts";
import { formatCount, formatInteger, formatPercent } from "../../utils/format.ts";
import { formatAccuracy } from "../shared/accuracy.ts";
import { findVaryingAxes, formatColumnName, formatSetting } from "../shared/grid/classifier-view.ts";
import type { EvaluateResult, Evaluation, NestedEstimate } from "./types.ts";

const MAX_LISTED_ERRORS = 15;
const MAX_LISTED_SETTINGS = 20;

const COMPARISON_KEYS = ["rank", "difference", "differenceLow", "differenceHigh", "verdict"] as const;

/** Returns the full matrix if it fits in `terminalWidth`, and otherwise its largest off-diagonal cells. */
async function formatConfusion({ authors, confusion }: Evaluation, terminalWidth: number): Promise<string> {
  if (4 * authors.length < terminalWidth) {
    const matrix = await alignColumns(
      ["", "author", ...authors.map((_, authorId) => String(authorId + 1))],
      confusion.map((row, authorId) => [authorId + 1, authors[authorId], ...row.map((count) => count || ".")]),
    );
    if (matrix.indexOf("\n") <= terminalWidth) return `a row per true author, a column per predicted one\n${matrix}`;
  }
  const errorRows = confusion
    .flatMap((row, trueId) =>
      row.flatMap((count, predictedId) =>
        count > 0 && trueId !== predictedId ? [{ trueId, predictedId, count }] : [],
      ),
    )
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_LISTED_ERRORS)
    .map(({ trueId, predictedId, count }) => [authors[trueId], authors[predictedId], count]);
  if (errorRows.length === 0) return "none\n";
  return `the most frequent (JSON output has the full matrix)\n${await alignColumns(["author", "predicted", "texts"], errorRows)}`;
}

export function describeNestedEstimate(nested: NestedEstimate, settingCount: number): string {
  return `The highest accuracy of ${formatCount(settingCount, "setting")} is optimistic. Choosing the best has a nested accuracy of ${formatAccuracy(nested)}.`;
}

/** Returns the axes other than `classifier` and `features`, which have their own columns. */
function excludeNamedAxes(axes: string[]): string[] {
  return axes.filter((axis) => axis !== "classifier" && axis !== "features");
}

/** Returns a function that names an evaluation by what tells it from the others: "delta on words, mfw 500". */
export function createNameFormatter(evaluations: Evaluation[]): (evaluation: Evaluation) => string {
  const axes = excludeNamedAxes(findVaryingAxes(evaluations.map(({ settings = {} }) => settings)));
  return ({ classifier, features, settings }) =>
    formatSetting({ ...settings, classifier: `${classifier} on ${features}` }, ["classifier", ...axes]);
}

export function sortByRank(evaluations: Evaluation[]): Evaluation[] {
  return evaluations.toSorted((a, b) => a.rank! - b.rank!);
}

export function describeVerdicts(evaluations: Evaluation[]): string {
  if (evaluations[0].differenceLow === null)
    return "Paired intervals need five tested works, so the differences are untested.";
  const worseCount = evaluations.filter(({ verdict }) => verdict === "worse").length;
  return `Significantly worse than the leader: ${formatInteger(worseCount)} of ${formatCount(evaluations.length - 1, "other setting")}.`;
}

function buildTable({ scheme, evaluations }: EvaluateResult): Table {
  const axes = excludeNamedAxes(Object.keys(evaluations[0].settings ?? {}));
  const comparisonKeys = evaluations.length > 1 ? COMPARISON_KEYS : [];
  const header = ["classifier", "features", "accuracy", "low", "high", "macro_f1", "correct", "total", "scheme"];
  return {
    header: [...header, ...axes, ...comparisonKeys.map(formatColumnName)],
    rows: evaluations.map((evaluation) => {
      const { classifier, features, accuracy, interval, macroF1, correct, total, settings } = evaluation;
      const row = [classifier, features, accuracy, ...interval, macroF1, correct, total, scheme];
      return [...row, ...axes.map((axis) => settings![axis]), ...comparisonKeys.map((key) => evaluation[key] ?? null)];
    }),
  };
}

/** "+2.5", in percentage points. */
function formatPoints(difference: number): string {
  return `${difference < 0 ? "-" : "+"}${Math.abs(100 * difference).toFixed(1)}`;
}

async function formatRanking(evaluations: Evaluation[]): Promise<string> {
  const isGrid = evaluations.length > 1;
  const axes = excludeNamedAxes(findVaryingAxes(evaluations.map(({ settings = {} }) => settings)));
  const rows = sortByRank(evaluations)
    .slice(0, MAX_LISTED_SETTINGS)
    .map(({ differenceLow = null, differenceHigh, verdict, ...evaluation }) => [
      evaluation.classifier,
      evaluation.features,
      ...axes.map((axis) => evaluation.settings![axis]),
      formatPercent(evaluation.accuracy),
      evaluation.interval.map(formatPercent).join(" to "),
      evaluation.macroF1.toFixed(3),
      `${formatInteger(evaluation.correct)} of ${formatInteger(evaluation.total)}`,
      ...(isGrid
        ? [
            differenceLow === null || verdict === "leader"
              ? ""
              : [differenceLow, differenceHigh!].map(formatPoints).join(" to "),
            verdict!,
          ]
        : []),
    ]);
  const header = ["classifier", "features", ...axes, "accuracy", "95% interval", "macro-F1", "correct"];
  if (!isGrid) return alignColumns(header, rows);
  const truncation =
    evaluations.length > rows.length
      ? `These are the best ${rows.length} of ${formatCount(evaluations.length, "setting")}. Use -o FILE.csv for all of them.\n`
      : "";
  return `${await alignColumns([...header, "against leader", "verdict"], rows)}${truncation}${describeVerdicts(evaluations)}\n`;
}

export default {
  toTable: buildTable,

  async toSummary({ scheme, chance, evaluations, nested }, terminalWidth) {
    const [bestEvaluation] = sortByRank(evaluations);
    const bestName = escapeControlCharacters(createNameFormatter(evaluations)(bestEvaluation));
    return [
      await formatRanking(evaluations),
      ...(nested ? [`Nested accuracy of choosing the best setting: ${formatAccuracy(nested)}.`] : []),
      `Scheme: ${scheme}. Always predicting the majority class would score ${formatPercent(chance)}.\n`,
      `Confusions of ${bestName}: ${await formatConfusion(bestEvaluation, terminalWidth)}`,
    ].join("\n");
  },
} satisfies View<EvaluateResult>;
