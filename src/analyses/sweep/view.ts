import { alignColumns, formatSparkline } from "../../formats/terminal.ts";
import type { View } from "../../formats/view.ts";
import { formatFlag } from "../../options/flags.ts";
import { formatInteger } from "../../utils/format.ts";
import { buildScoreTable, formatSeriesName } from "../shared/grid/view.ts";
import { buildLeaderboardTable, formatLeaderboard } from "../shared/leaderboard/view.ts";
import type { SweepResult } from "./types.ts";

const EVAL_DESCRIPTIONS: Record<string, string> = {
  pam: "adjusted Rand index of PAM clusters; 1 is perfect, 0 is chance",
  ward: "adjusted Rand index of Ward's clusters; 1 is perfect, 0 is chance",
  nn: "fraction of texts whose nearest text from another work has the same author",
};

const LEADERBOARD_HINT = `Small differences between methods are often not significant. Add ${formatFlag("leaderboard")} to test them.`;

function formatMfwRange(first: number, last: number): string {
  return first === last ? formatInteger(first) : `${formatInteger(first)}–${formatInteger(last)}`;
}

async function formatSummary({ rows, methods, leaderboard }: SweepResult, width: number): Promise<string> {
  const evals = [...new Set(methods.map((method) => method.eval))];
  const sizeCount = rows.length / methods.length;
  // The settings that all methods have in common appear once, in the heading.
  const commonKeys = (["transform", "norm", "skip", "culling", "scaling"] as const).filter((key) =>
    methods.every((method) => method[key] === methods[0][key]),
  );
  const commonName = formatSeriesName(Object.fromEntries(commonKeys.map((key) => [key, methods[0][key]])));
  const clearedSettings = Object.fromEntries(commonKeys.map((key) => [key, undefined]));
  const formatRowLabel = (method: SweepResult["methods"][number]): string =>
    (method.corpus === undefined ? "" : `${method.corpus}: `) + formatSeriesName({ ...method, ...clearedSettings });
  const labelWidth = methods.reduce((max, method) => Math.max(max, formatRowLabel(method).length), 0);
  const sparklineWidth = Math.max(12, width - 31 - labelWidth);

  const sections = evals.map(async (evalName, evalIndex) => {
    const curves = methods.flatMap((method, methodIndex) => {
      if (method.eval !== evalName) return [];
      const firstRow = (methodIndex - evalIndex) * sizeCount + evalIndex;
      const scores = Array.from(
        { length: sizeCount },
        (_, sizeIndex) => rows[firstRow + sizeIndex * evals.length].score,
      );
      return [{ method, scores }];
    });
    const minScore = curves.reduce((min, { scores }) => Math.min(min, ...scores), Infinity);
    const maxScore = curves.reduce((max, { scores }) => Math.max(max, ...scores), -Infinity);
    const table = await alignColumns(
      ["method", `${formatMfwRange(rows[0].mfw, rows.at(-1)!.mfw)} MFW`, "mean", "best", "at MFW"],
      curves.map(({ method, scores }) => [
        formatRowLabel(method),
        formatSparkline(scores, sparklineWidth, minScore, maxScore),
        method.mean.toFixed(3),
        method.best.score.toFixed(3),
        formatMfwRange(method.best.from, method.best.to),
      ]),
    );
    const description = EVAL_DESCRIPTIONS[evalName] ? `: ${EVAL_DESCRIPTIONS[evalName]}` : "";
    const section = `${evalName}${description}\n${table}  (bars run from ${minScore.toFixed(2)} to ${maxScore.toFixed(2)})\n`;
    const entries = leaderboard?.standings.filter((entry) => entry.eval === evalName);
    return entries ? `${section}\n${await formatLeaderboard(entries)}` : section;
  });
  const hint = leaderboard || methods.length === evals.length ? "" : `\n${LEADERBOARD_HINT}\n`;
  return `\n${commonName && `All with ${commonName}.\n\n`}${(await Promise.all(sections)).join("\n")}${hint}`;
}

export default {
  toTable: ({ rows, leaderboard }) =>
    leaderboard?.requested ? buildLeaderboardTable(leaderboard.standings) : buildScoreTable(rows),
  toSummary: formatSummary,
} satisfies View<SweepResult>;
