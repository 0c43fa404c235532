import { group } from "d3";
import { buildDataTable } from "../../figures/charts/data.ts";
import { formatRounded } from "../../figures/drawing/text.ts";
import type { Report } from "../../figures/types.ts";
import { formatCount, formatInteger, formatList } from "../../utils/format.ts";
import { buildLeaderboardFigures, describeLeaderboard } from "../shared/leaderboard/report.ts";
import { joinSentences, quoteFeature } from "../shared/reports/format.ts";
import { formatMethodName, formatScoreName } from "../shared/reports/scores.ts";
import { buildParameterFigures } from "./parameter-figures.ts";
import { buildScoreFigures, listDistinct, rankMethods } from "./score-figures.ts";
import type { MethodSummary, SweepResult } from "./types.ts";

/** Describes the best and the worst method on one corpus, by the first eval. */
function describeMethods(methods: MethodSummary[], hasSingleSize: boolean): string {
  const rankedMethods = rankMethods(methods, methods[0].eval);
  const [bestMethod, worstMethod] = [rankedMethods[0], rankedMethods.at(-1)!];
  const topNames = rankedMethods
    .filter(({ mean }) => formatRounded(mean) === formatRounded(bestMethod.mean))
    .map(formatMethodName);
  const isTied = topNames.length > 1;
  const topNameList = formatList(isTied ? topNames.map(quoteFeature) : topNames, "and", 3);
  const { score, from, to } = bestMethod.best;
  const sizeRange =
    from === to ? `at ${formatCount(from, "word")}` : `from ${formatInteger(from)} to ${formatCount(to, "word")}`;
  const statistic = hasSingleSize ? "score" : "mean";
  const predicate =
    rankedMethods.length === 1 ? `has a ${statistic} of` : `${isTied ? "share" : "has"} the best ${statistic},`;
  return joinSentences(
    `${formatScoreName(bestMethod.eval)}: ${topNameList} ${predicate} ${formatRounded(bestMethod.mean)}${hasSingleSize ? ` ${sizeRange}` : ""}.`,
    !hasSingleSize &&
      `${isTied ? "The first" : "It"} does best ${sizeRange}, where it reaches ${formatRounded(score)}.`,
    topNames.length < rankedMethods.length &&
      `The weakest is ${formatMethodName(worstMethod)}, with ${formatRounded(worstMethod.mean)}.`,
  );
}

export default function buildReport({ texts, rows, methods, leaderboard }: SweepResult): Report {
  const authorCount = listDistinct(texts, ({ author }) => author).filter((author) => author !== null).length;
  const corpusSummaries = Array.from(
    group(methods, ({ corpus }) => corpus),
    ([corpus, corpusMethods]) =>
      joinSentences(corpus && `${corpus}.`, describeMethods(corpusMethods, rows.length === methods.length)),
  );
  const leaderboardFigures = leaderboard && buildLeaderboardFigures(leaderboard.standings);
  return {
    title: "Which method tells the authors apart",
    summary: [
      `${formatCount(texts.length, "text")} by ${formatCount(authorCount, "author")} were compared.`,
      ...(leaderboard ? describeLeaderboard(leaderboard.standings) : corpusSummaries),
    ],
    sections: [
      leaderboardFigures?.scores ?? false,
      ...buildScoreFigures(rows, methods),
      ...buildParameterFigures(methods),
      leaderboardFigures?.differences ?? false,
      {
        name: "methods",
        title: "The methods",
        caption:
          "Each method's mean score over all MFW sizes, its best score, and the range of sizes that score near the best.",
        table: buildDataTable(methods, [
          ["corpus", ({ corpus }) => corpus],
          ["method", formatMethodName],
          ["eval", (method) => method.eval],
          ["mean", ({ mean }) => mean],
          ["best", ({ best }) => best.score],
          ["from MFW", ({ best }) => best.from],
          ["to MFW", ({ best }) => best.to],
        ]),
      },
    ],
  };
}
