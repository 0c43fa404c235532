import { evalType } from "../../clustering/scores.ts";
import { groupOptions } from "../../corpus/work-options.ts";
import type { Job } from "../../engine/job.ts";
import { resolveMfwSizes } from "../../features/column-order.ts";
import { selectionOptions, tableOptions, type TableSettings } from "../../features/options.ts";
import { selectColumns } from "../../features/select.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import type { FrequencyTable, Selection, Tabulable } from "../../features/types.ts";
import { withLocationNames } from "../../measures/locations.ts";
import { methodListOptions } from "../../measures/options.ts";
import { iterateAxes, listAxisValues, withAxes } from "../../options/axes.ts";
import { defineFlag, defineOption, seedOption, type Settings } from "../../options/options.ts";
import { acceptIntegerList, acceptList } from "../../options/values.ts";
import { InputError, UsageError } from "../../utils/errors.ts";
import { formatInteger } from "../../utils/format.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { scoreGrid } from "../shared/grid/grid.ts";
import { iterateValidMethods } from "../shared/grid/methods.ts";
import { withDistinctNotices } from "../shared/grid/notices.ts";
import type { Grid, Series } from "../shared/grid/types.ts";
import { addCorpusName, buildSweepResult, type SweepScores } from "./result.ts";

const MAX_SCORE_COUNT = 2_000_000;

/** Each combination of these needs its own count of the texts. */
const TABLE_AXES = ["features", "segment"] as const;

const options = {
  mfw: defineOption(
    acceptIntegerList(1),
    "numbers of most frequent features, or a range FIRST:LAST:STEP",
    "100:5000:100",
  ),
  ...methodListOptions,
  eval: defineOption(
    acceptList(evalType),
    "scores to compute: pam, ward, nn, another linkage, v-measure, purity, errors or gap",
    "pam,ward,nn",
  ),
  leaderboard: defineFlag("rank the methods, and test which differences are significant"),
  together: defineFlag("read several paths as one corpus, even if each has several authors"),
  ...selectionOptions,
  skip: defineOption(acceptIntegerList(0), selectionOptions.skip.help, 0),
  culling: defineOption(acceptIntegerList(0, 100), selectionOptions.culling.help, 0),
  ...withAxes(tableOptions, TABLE_AXES),
  seed: { ...seedOption, help: "seed of `samples`, and of the leaderboard's bootstrap" },
  ...groupOptions,
};

export type SweepInputs = [corpus: Tabulable | readonly Tabulable[]];
export type SweepSettings = Settings<typeof options>;
type TableSweepSettings = Omit<SweepSettings, (typeof TABLE_AXES)[number]> & TableSettings;

/** Returns the Cartesian product of the settings, without the pairs of a measure and a transform that conflict. */
function buildGrid(settings: SweepSettings, job: Job): Grid {
  const { skip: skips, culling: cullings, mfw, eval: evals, define } = settings;
  const tableCount = listAxisValues(settings.features).length * listAxisValues(settings.segment).length;
  const scoresPerMethod = tableCount * skips.length * cullings.length * mfw.length * evals.length;
  const maxMethodCount = Math.floor(MAX_SCORE_COUNT / scoresPerMethod);
  const methods = [...iterateValidMethods(settings, job).take(maxMethodCount + 1)];
  if (methods.length > maxMethodCount) {
    throw new UsageError(
      `This grid has too many scores: the limit is ${formatInteger(MAX_SCORE_COUNT)}. Use a larger step in \`mfw\`, or fewer settings.`,
      { code: "LIMIT_EXCEEDED" },
    );
  }
  const series = methods.flatMap(({ measure, transform, norm, ...axes }): Series[] =>
    skips.flatMap((skip) => cullings.map((culling) => ({ measure, transform, norm, skip, culling, ...axes }))),
  );
  return { series, mfwSizes: mfw.toSorted((a, b) => a - b), evals, define };
}

/** Returns a job that adds the corpus's name to its notices and its streamed rows. */
function createCorpusJob(job: Job, corpusName: string): Job {
  const { onRows } = job.callbacks;
  return job.withCallbacks({
    onNotice: (notice) => job.emitNotice(`${corpusName}: ${notice}`),
    onRows: onRows && ((rows) => onRows(addCorpusName(corpusName, rows))),
  });
}

async function scoreTables(
  input: SweepInputs[0],
  settings: TableSweepSettings,
  grid: Grid,
  job: Job,
  shard?: Grid["shard"],
): Promise<SweepScores> {
  const readCorpus = (corpus: Tabulable, readJob: Job): Promise<FrequencyTable> =>
    tabulate(corpus, settings, readJob, {
      scoring: { holdsOutWorks: grid.evals.includes("nn") },
      maxMfw: grid.mfwSizes.at(-1),
    });
  const separateCorpora =
    Array.isArray(input) && !settings.together
      ? await (await import("./corpora.ts")).readSeparateCorpora(input, readCorpus, job)
      : undefined;
  const hasJackknife = settings.leaderboard || separateCorpora !== undefined;
  const namedTables = separateCorpora ?? [{ name: undefined, table: await readCorpus(input as Tabulable, job) }];
  const sizes = namedTables.flatMap(({ table }) => resolveMfwSizes(table, settings, grid.mfwSizes));
  grid.mfwSizes = [...new Set(sizes)].sort((a, b) => a - b);
  const { series, mfwSizes, evals } = grid;

  const corpora: SweepScores["corpora"] = [];
  for (const { name, table } of namedTables) {
    const corpusJob = name === undefined ? job : createCorpusJob(job, name);
    const selections: Selection[] = [];
    const selectFeatures = ({ skip, culling }: Series): Selection => {
      selections.push(selectColumns(table, { ...settings, skip, culling }, mfwSizes, corpusJob));
      return selections.at(-1)!;
    };
    try {
      const pendingScores = scoreGrid(corpusJob, table.texts, selectFeatures, { ...grid, shard, hasJackknife });
      const scores = await withLocationNames(table, selections.length === 1 ? selections[0] : undefined, pendingScores);
      corpora.push({ name, texts: table.texts, ...scores });
    } catch (error) {
      if (name === undefined || !(error instanceof InputError)) throw error;
      throw new InputError(`${name}: ${error.message}`, { code: error.code, option: error.option });
    }
  }
  const leaderboard = hasJackknife ? { isRequested: settings.leaderboard, seed: settings.seed } : undefined;
  return { grid: { series, mfwSizes, evals }, corpora, leaderboard };
}

/** Counts and scores one or more corpora, on the full grid or on one shard of it. */
export async function scoreSweep(
  [input]: SweepInputs,
  settings: SweepSettings,
  job: Job,
  shard?: Grid["shard"],
): Promise<SweepScores> {
  const grid = buildGrid(settings, job);
  const listedAxes = TABLE_AXES.filter((key) => Array.isArray(settings[key]));
  if (listedAxes.length === 0) return scoreTables(input, settings as TableSweepSettings, grid, job, shard);
  const { openReusableInput } = await import("../../classifiers/vectorization.ts");
  const corpus = Array.isArray(input) ? input : await openReusableInput(input as Tabulable, settings, job);
  const distinctJob = withDistinctNotices(job).withCallbacks({ onSettings: undefined });
  const sweeps: SweepScores[] = [];
  for (const choice of iterateAxes(settings, listedAxes)) {
    const tableGrid = { ...grid, series: grid.series.map((series) => ({ ...series, ...choice })) };
    sweeps.push(await scoreTables(corpus, { ...settings, ...choice }, tableGrid, distinctJob, shard));
  }
  return (await import("./tables.ts")).concatenateSweeps(sweeps);
}

export default defineAnalysis({
  name: "sweep",
  summary: "Score how well each method recovers the authors, at each number of most frequent words.",
  inputs: [{ name: "corpus", kind: "corpus", multiple: true }],
  options,
  examples: [
    "burrows sweep novels/",
    "burrows sweep novels/ --measure minkowski:1,angular --transform none,ternary --norm none,l2 -o grid.csv",
    "burrows sweep novels/ --segment 10000 --mfw 500,1000,2000 --eval ward",
    "burrows sweep english/ german/ --norm none,l2 --leaderboard",
    "burrows sweep novels.burrows --shard 2/8 -o 2.part",
  ],
  capabilities: { acceptsCounts: true, streamsRows: true },
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  loadSharding: () => import("./shard.ts"),
  run: async (inputs: SweepInputs, settings, job) => buildSweepResult(await scoreSweep(inputs, settings, job)),
});
