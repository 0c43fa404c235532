import { escapeControlCharacters } from "../../../formats/terminal.ts";
import { formatCount, formatInteger } from "../../../utils/format.ts";
import { groupBy } from "../../../utils/lists.ts";
import { formatStatsTable } from "../summary-stats-view.ts";
import type { CurvePoint, CurveResult } from "./types.ts";

const LEGEND = `clustering: every text is replaced by a fragment.
classification: fraction of fragments whose nearest full text from another work has the same author.
agreement: fraction of texts in which two disjoint fragments are attributed to the same author.
`;

function formatColumnLabel(point: CurvePoint): string {
  return point.curve === "clustering" ? `clustering (${point.eval})` : point.curve;
}

export async function formatCurveSummary({
  texts,
  points,
  measure,
  mfw,
  sample,
  repeats,
}: CurveResult): Promise<string> {
  const table = await formatStatsTable("length", points, ({ length }) => formatInteger(length), formatColumnLabel);
  const incompletePoint = points.find((point) => point.curve === "clustering" && point.texts < texts.length);
  const shortTextNote = incompletePoint
    ? `From length ${formatInteger(incompletePoint.length)} on, some texts are too short, and are used in full.\n`
    : "";
  const maxTextsPerAuthor = groupBy(texts, ({ author }) => author).reduce(
    (max, { length }) => Math.max(max, length),
    0,
  );
  const baselineNote = `Always predicting the most frequent author would score ${(maxTextsPerAuthor / texts.length).toFixed(3)}.\n`;
  const title = `Learning curves of ${escapeControlCharacters(measure)} at ${formatInteger(mfw)} MFW`;
  return `\n${title}: mean ± deviation over ${formatCount(repeats, `random ${sample}`)}\n${table}\n${LEGEND}${baselineNote}${shortTextNote}`;
}
