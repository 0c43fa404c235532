// The settings of a consensus, each of which gives one tree. `segment` is no axis, since the trees must share leaves.
import type { Job } from "../../engine/job.ts";
import type { SelectionSettings, TableSettings } from "../../features/options.ts";
import { selectColumns } from "../../features/select.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import type { FrequencyTable, Selection, Tabulable } from "../../features/types.ts";
import type { MethodLists } from "../../measures/axes.ts";
import { toTaskDefinitions } from "../../measures/definitions.ts";
import { assertMeasurable, type Method, parseMethod } from "../../measures/method.ts";
import { toMethodLists } from "../../measures/options.ts";
import { iterateAxes, listAxisValues } from "../../options/axes.ts";
import { InputError, LimitError } from "../../utils/errors.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import { iterateValidMethods } from "../shared/grid/methods.ts";
import { withDistinctNotices } from "../shared/grid/notices.ts";
import type { ConsensusResult } from "./types.ts";

const MAX_SETTING_COUNT = 200_000;

type GridSettings = Pick<MethodLists, "define"> &
  Omit<TableSettings & SelectionSettings, "features" | "skip" | "culling"> & {
    features: string | string[];
    mfw: number[];
    skip: number | number[];
    culling: number[];
  };

interface ConsensusGrid {
  /** That of the first `features`. All have the same texts. */
  table: FrequencyTable;
  selections: Selection[];
  methods: Method[];
  grid: { selectionIndex: number; methodIndex: number; featureCount: number }[];
  /** Parallel to `grid`. */
  gridSettings: ConsensusResult["grid"];
}

export async function buildConsensusGrid(
  input: Tabulable,
  settings: GridSettings,
  parentJob: Job,
): Promise<ConsensusGrid> {
  const [mfwSizes, cullings] = [settings.mfw, settings.culling].map((values) => values.toSorted((a, b) => a - b));
  const featureSets = listAxisValues(settings.features);
  const skips = listAxisValues(settings.skip);
  const job = withDistinctNotices(parentJob).withCallbacks(featureSets.length > 1 ? { onSettings: undefined } : {});
  const selectionCount = featureSets.length * skips.length * cullings.length;
  const choices = [...iterateValidMethods(toMethodLists(settings), job).take(MAX_SETTING_COUNT + 1)];
  if (choices.length * selectionCount * mfwSizes.length > MAX_SETTING_COUNT) {
    throw new LimitError(
      `A consensus takes at most ${formatInteger(MAX_SETTING_COUNT)} settings. Use a larger step in \`mfw\`, or shorter lists.`,
    );
  }
  const methods = choices.map((choice): Method => ({ ...choice, define: settings.define, isForClustering: true }));
  const corpus =
    featureSets.length > 1
      ? await (await import("../../classifiers/vectorization.ts")).openReusableInput(input, settings, job)
      : input;

  let firstTable: FrequencyTable | undefined;
  const selections: Selection[] = [];
  const [grid, gridSettings]: [ConsensusGrid["grid"], ConsensusGrid["gridSettings"]] = [[], []];
  for (const features of featureSets) {
    const table = await tabulate(corpus, { ...settings, features }, job, { maxMfw: mfwSizes.at(-1) });
    const textCount = (firstTable ??= table).texts.length;
    if (textCount < 3)
      throw new InputError(
        `A consensus needs 3 texts, and there are ${textCount}. Add texts, or split them with \`segment\`.`,
      );
    for (const method of methods) assertMeasurable(method, textCount);
    for (const { skip, culling } of iterateAxes({ skip: skips, culling: cullings }, ["skip", "culling"])) {
      const selectionIndex = selections.push(selectColumns(table, { ...settings, skip, culling }, mfwSizes, job)) - 1;
      const listedAxes = { ...(skips.length > 1 && { skip }), ...(featureSets.length > 1 && { features }) };
      for (const [methodIndex, choice] of choices.entries()) {
        // All MFW sizes that exceed the vocabulary are one setting, and give one tree.
        for (const featureCount of new Set(selections[selectionIndex].widths)) {
          grid.push({ selectionIndex, methodIndex, featureCount });
          gridSettings.push({ culling, mfw: featureCount, ...listedAxes, ...(choices.length > 1 && choice) });
        }
      }
    }
  }
  if (grid.length < 3) {
    const hint = mfwSizes.length * selectionCount * methods.length < 3 ? "a range" : "a range of smaller values";
    job.emitNotice(
      `A grid of ${formatCount(grid.length, "setting")} is too small to estimate support. Set \`mfw\` to ${hint}.`,
    );
  }
  const define = toTaskDefinitions(
    settings.define,
    methods.some((method) => parseMethod(method).runsUserCode),
  );
  return {
    table: firstTable!,
    selections,
    methods: methods.map((method) => ({ ...method, define })),
    grid,
    gridSettings,
  };
}
