import { greatest, least, sum } from "d3";
import { drawBarChart, drawDotChart, MAX_CHART_ROWS, type RowItem } from "../../figures/charts/rows.ts";
import { formatRounded } from "../../figures/drawing/text.ts";
import type { FigureOptions } from "../../figures/options.ts";
import type { Figure, Report } from "../../figures/types.ts";
import { formatCount, formatList, formatPercent } from "../../utils/format.ts";
import { buildFeatureLabel } from "../shared/dispersion/report.ts";
import {
  quoteFeature,
  formatFeatureLabel,
  joinSentences,
  describeTruncation,
  filterSentences,
} from "../shared/reports/format.ts";
import { buildDistributionsFigure, buildLengthsFigure } from "../shared/vector-stats/report.ts";
import type { AuthorProfile, DiscriminativeFeature, ExplainResult, KeyWord, PairExplanation } from "./types.ts";

const MAX_PAIR_WORDS = 30;
const MAX_PROFILES = 30;
const WORDS_PER_SENTENCE = 5;

function formatTopWords(words: { word: string }[]): string {
  return formatList(words.slice(0, WORDS_PER_SENTENCE).map(({ word }) => quoteFeature(word)));
}

function buildPairFigure({ texts, words }: PairExplanation): Figure {
  const groups = texts.map((text) => `more in ${text}`);
  return {
    name: "pair",
    title: `What sets ${texts[0]} apart from ${texts[1]}`,
    caption: "The words with the largest contributions to the distance between the two texts.",
    draw: () =>
      drawBarChart(
        words.slice(0, MAX_PAIR_WORDS).map(({ word, first, second, share, dispersion }) => ({
          ...buildFeatureLabel(
            formatFeatureLabel(word),
            dispersion,
            `${formatRounded(first)} against ${formatRounded(second)}`,
          ),
          value: share,
          group: groups[first > second ? 0 : 1],
        })),
        { x: { label: "Share of the distance", isPercent: true }, groups },
      ),
  };
}

function buildProfilesFigure(profiles: AuthorProfile[]): Figure {
  const wordsPerSide = profiles.length > 9 ? 4 : profiles.length > 3 ? 8 : 15;
  const panelsPerRow = Math.min(profiles.length, profiles.length > 9 ? 4 : 3);
  const groups = ["above the corpus mean", "below the corpus mean"];
  const buildRowItems = (author: string, group: string, words: KeyWord[]): RowItem[] =>
    words.slice(0, wordsPerSide).map(({ word, mean, deviation, dispersion }): RowItem => ({
      ...buildFeatureLabel(formatFeatureLabel(word), dispersion),
      panel: author,
      group,
      value: mean,
      low: mean - deviation,
      high: mean + deviation,
    }));
  const items = profiles
    .slice(0, MAX_PROFILES)
    .flatMap(({ author, above, below }) => [
      ...buildRowItems(author, groups[0], above),
      ...buildRowItems(author, groups[1], below).reverse(),
    ]);
  return {
    name: "profiles",
    title: "Key profiles",
    caption: joinSentences(
      "The words that an author uses consistently more or less than the corpus does: the mean z-score, with one standard deviation to each side.",
      describeTruncation(MAX_PROFILES, profiles.length, "author"),
    ),
    draw: () =>
      drawDotChart(items, {
        x: { label: "z-score" },
        groups,
        columnCount: panelsPerRow,
        intervalLabel: "mean ± standard deviation",
      }),
  };
}

function buildDiscriminativeFigure(features: DiscriminativeFeature[]): Figure {
  return {
    name: "separators",
    title: "The words that separate authors",
    caption: "The fraction of each word's variance that is between authors, with the author who uses it most.",
    draw: () =>
      drawBarChart(
        features.slice(0, MAX_CHART_ROWS / 2).map(({ word, author, share, rank, dispersion }) => ({
          ...buildFeatureLabel(`${formatFeatureLabel(word)} (${author})`, dispersion, `rank ${rank}`),
          value: share,
        })),
        { x: { label: "Variance between authors (η²)", domain: [0, 1] } },
      ),
  };
}

export default function buildReport(result: ExplainResult, options: FigureOptions): Report {
  const { texts, mfw, pair, separators, lengths, distributions } = result;
  const longestVector = greatest(lengths, ({ length }) => length);
  const shortestVector = least(lengths, ({ length }) => length);
  const profiles = result.profiles.filter(({ above, below }) => above.length + below.length > 0);
  return {
    title: "What the distances are made of",
    summary: filterSentences(
      pair &&
        `${formatList(pair.texts)} are at a distance of ${formatRounded(pair.distance)}. Of ${formatCount(mfw, "word")}, ${formatTopWords(pair.words)} contribute most, with ${formatPercent(sum(pair.words.slice(0, WORDS_PER_SENTENCE), ({ share }) => share))} of the total.`,
      profiles.length === 1 &&
        profiles[0].above.length > 0 &&
        `${profiles[0].author} stands out by using ${formatTopWords(profiles[0].above)}.`,
      separators.length > 0 && `The words that best separate the authors are ${formatTopWords(separators)}.`,
      longestVector &&
        shortestVector &&
        longestVector !== shortestVector &&
        `${longestVector.name} is farthest from the corpus mean, and ${shortestVector.name} nearest.`,
    ),
    sections: [
      pair !== null && buildPairFigure(pair),
      profiles.length > 0 && buildProfilesFigure(profiles),
      separators.length > 0 && buildDiscriminativeFigure(separators),
      lengths.length > 0 && buildLengthsFigure(lengths, texts, options),
      distributions.length > 0 && buildDistributionsFigure(distributions),
    ],
  };
}
