// `attribute` on a grid of settings. Both corpora are counted once for each table that the grid needs.
import { CELLS_PER_MS } from "../../classifiers/cross-validation.ts";
import {
  assertFitMemoryAvailable,
  estimateTrainingSize,
  formatFeatureBlocks,
  inferChunkLength,
} from "../../classifiers/pipeline.ts";
import { CLASSIFIERS } from "../../classifiers/registry.ts";
import { listLabeledSamples } from "../../classifiers/samples.ts";
import { tabulateTrainingTexts } from "../../classifiers/vectorization.ts";
import type { Job } from "../../engine/job.ts";
import { resolveMfwSizes } from "../../features/column-order.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import type { Tabulable } from "../../features/types.ts";
import { formatCount } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import { buildClassifierGrid, getAxisValues, groupSeriesByTable } from "../shared/grid/classifier-grid.ts";
import { type ClassifierGridSettings, getFirstSettings } from "../shared/grid/classifier-options.ts";
import { openDisjointInputs } from "../shared/known-corpus.ts";
import type { GridRun } from "./grid-types.ts";
import gridTask from "./grid.task.ts";
import type { AttributeSettings } from "./options.ts";
import type { AttributeResult } from "./types.ts";
import { summarizeVotes } from "./votes.ts";

type Inputs = [known: Tabulable, unknown: Tabulable];

/** The approximate size of a candidate or a feature contribution in the result. */
const BYTES_PER_LIST_ENTRY = 150;
/** A fit with its held-out accuracy takes about as long as this many fits without. */
const FITS_PER_RUN = 5;

/** Runs `runSettings`, which must need the same table. `totalRunCount` is that of the whole grid. */
async function runOnTable(
  [knownInput, unknownInput]: Inputs,
  runSettings: AttributeSettings[],
  axes: string[],
  totalRunCount: number,
  job: Job,
): Promise<Omit<GridRun, "isGood">[]> {
  const [settings] = runSettings;
  const knownTable = await tabulateTrainingTexts(knownInput, settings, job, {
    keepsAllFeatures: true,
    holdsOutWorks: true,
  });
  const features = formatFeatureBlocks(knownTable);
  // A classifier's default tokenization becomes explicit, since a table is checked against the settings.
  const tokenSettings = Object.entries(knownTable.tokenization ?? {}).filter(([, value]) => value !== undefined);
  const tableSettings = { ...Object.fromEntries(tokenSettings), segment: settings.segment, features };
  const chunkLength = inferChunkLength(knownTable, CLASSIFIERS[settings.classifier].chunkLength);
  const unknownTable = await tabulate(unknownInput, { ...settings, ...tableSettings, where: undefined }, job, {
    chunkLength: settings.segment === undefined ? chunkLength : undefined,
  });

  const samples = listLabeledSamples(knownTable, job);
  const sizes = runSettings.map((run) => estimateTrainingSize(knownTable, samples, run));
  const bytesPerFit = runSettings.reduce(
    (max, { classifier }, i) => Math.max(max, CLASSIFIERS[classifier].estimateBytes(sizes[i], 1)),
    0,
  );
  assertFitMemoryAvailable(job, sizes[0], Math.min(runSettings.length, job.engine.threads) * bytesPerFit);
  const listEntryCount = Math.min(settings.top, sizes[0].authorCount) + settings.deciding;
  job.assertMemoryAvailable(
    totalRunCount * unknownTable.texts.length * listEntryCount * BYTES_PER_LIST_ENTRY,
    `The result of ${formatCount(totalRunCount, "setting")}`,
    "Use shorter lists, fewer texts, or a smaller `top` or `deciding`.",
  );
  const taskSettings = runSettings.map((run) => ({ ...run, ...tableSettings, secondOpinion: false }));
  const threadResults = await job.run(
    gridTask,
    { knownTable, unknownTable, runSettings: taskSettings, bytesPerFit },
    {
      stage: "attributing",
      itemCount: runSettings.length,
      estimatedMs: (FITS_PER_RUN * sum(sizes.map(({ cellCount }) => cellCount))) / CELLS_PER_MS,
    },
  );
  const resultByIndex = new Map(threadResults.flat());
  return runSettings.map((run, index) => {
    const [mfw] = resolveMfwSizes(knownTable, run, [run.mfw ?? CLASSIFIERS[run.classifier].defaultMfw]);
    return { settings: getAxisValues(axes, { ...run, features, mfw }), ...resultByIndex.get(index)! };
  });
}

/** Returns the result of `attributeOnce` with the best setting, with the votes of all settings. */
export async function attributeOnGrid(
  inputs: Inputs,
  settings: ClassifierGridSettings,
  job: Job,
  attributeOnce: (inputs: Inputs, settings: AttributeSettings, job: Job) => Promise<AttributeResult>,
): Promise<AttributeResult> {
  const { series, mfwSizes, axes } = buildClassifierGrid(settings, job);
  const openedInputs = await openDisjointInputs(inputs, getFirstSettings(settings), job);
  const runSettings = series.flatMap((run) => mfwSizes.map((mfw) => ({ ...run, mfw }) as AttributeSettings));
  const runs: Omit<GridRun, "isGood">[] = [];
  for (const indices of groupSeriesByTable(runSettings)) {
    const tableSettings = indices.map((index) => runSettings[index]);
    const tableRuns = await runOnTable(openedInputs, tableSettings, axes, runSettings.length, job.withoutNotices());
    tableRuns.forEach((run, position) => (runs[indices[position]] = run));
  }
  const grid = summarizeVotes(runs);
  const result = await attributeOnce(
    openedInputs,
    runSettings[grid.best],
    job.withCallbacks({ onSettings: undefined }),
  );
  job.reportSettings(...runs.map((run) => run.settings));
  return { ...result, grid };
}
