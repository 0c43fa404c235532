import { drawBarChart, type RowItem } from "../../figures/charts/rows.ts";
import { drawScatterPlot } from "../../figures/charts/scatter.ts";
import type { Report } from "../../figures/types.ts";
import { formatCount, formatList, formatPercent } from "../../utils/format.ts";
import { buildFeatureLabel } from "../shared/dispersion/report.ts";
import { formatSingleWorkNote } from "../shared/dispersion/view.ts";
import { quoteFeature, formatFeatureLabel, filterSentences } from "../shared/reports/format.ts";
import type { ZetaResult, ZetaWord } from "./types.ts";

const MAX_PLOTTED_WORDS = 30;

export default function buildReport({ method, primary, secondary, preferred, avoided, slices }: ZetaResult): Report {
  const scoreName = method === "craig" ? "Craig's Zeta" : "Eder's Zeta";
  const formatTopWords = (words: ZetaWord[]): string =>
    formatList(words.slice(0, 5).map(({ word }) => quoteFeature(word)));
  const buildItems = (words: ZetaWord[], panel: string, group: string): RowItem[] =>
    words.slice(0, MAX_PLOTTED_WORDS).map((word): RowItem => ({
      panel,
      group,
      value: Math.abs(word[method]),
      ...buildFeatureLabel(
        formatFeatureLabel(word.word),
        word.dispersion,
        `in ${formatPercent(word.primary)} of the slices of ${primary.label}, and ${formatPercent(word.secondary)} of ${secondary.label}`,
      ),
    }));
  const groups = [primary.label, secondary.label];
  const hasMarkers = preferred.length + avoided.length > 0;
  return {
    title: `Zeta: ${primary.label} against ${secondary.label}`,
    summary: filterSentences(
      preferred.length > 0 && `Against ${secondary.label}, ${primary.label} most prefers ${formatTopWords(preferred)}.`,
      avoided.length > 0 && `The most avoided words are ${formatTopWords(avoided)}.`,
      formatSingleWorkNote([preferred, avoided].flatMap((words) => words.slice(0, MAX_PLOTTED_WORDS))),
      !hasMarkers && "No word is clearly preferred or avoided.",
      `${formatCount(primary.slices, "slice")} of ${formatCount(primary.texts, "text")} were compared with ${formatCount(secondary.slices, "slice")} of ${formatCount(secondary.texts, "text")}.`,
    ),
    sections: [
      hasMarkers && {
        name: "words",
        title: "Preferred and avoided words",
        caption: `The words whose presence in a slice best distinguishes ${primary.label} from ${secondary.label}, by the absolute value of ${scoreName}.`,
        draw: () =>
          drawBarChart(
            [
              ...buildItems(preferred, `Preferred by ${primary.label}`, primary.label),
              ...buildItems(avoided, `Avoided by ${primary.label}`, secondary.label),
            ],
            { x: { label: `${scoreName}, absolute` }, groups },
          ),
      },
      hasMarkers && {
        name: "slices",
        title: "The slices by their marker words",
        caption:
          "Each slice by the fractions of its distinct words that are preferred and avoided. The words were selected on the same slices, so separation in this plot is expected and is not evidence.",
        draw: () =>
          drawScatterPlot(
            slices.map((slice) => ({
              label: `${slice.text}, from word ${slice.start + 1}`,
              group: (slice.side === "primary" ? primary : secondary).label,
              x: slice.preferred,
              y: slice.avoided,
            })),
            {
              x: { label: "Preferred words", isPercent: true },
              y: { label: "Avoided words", isPercent: true },
              labels: "none",
              groups,
            },
          ),
      },
    ],
  };
}
