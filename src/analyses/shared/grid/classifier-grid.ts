// Expands lists of classifier settings into a grid, and groups its series by the table that they are fitted on.
import type { ClassifierSettings } from "../../../classifiers/options.ts";
import { CLASSIFIERS } from "../../../classifiers/registry.ts";
import type { Job } from "../../../engine/job.ts";
import { methodOptions, pickMethod, toMethodLists } from "../../../measures/options.ts";
import { iterateAxes, listAxisValues } from "../../../options/axes.ts";
import { isDefaultSetting } from "../../../options/options.ts";
import { LimitError } from "../../../utils/errors.ts";
import { formatInteger } from "../../../utils/format.ts";
import { groupBy } from "../../../utils/lists.ts";
import { getOwnProperty } from "../../../utils/objects.ts";
import {
  CLASSIFIER_AXES,
  type ClassifierGridSettings,
  getFirstSettings,
  HYPERPARAMETER_AXES,
} from "./classifier-options.ts";
import { iterateValidMethods } from "./methods.ts";
import type { AxisValues } from "./types.ts";

const MAX_SETTING_COUNT = 20_000;

export interface ClassifierGrid {
  /** Each combination of the axes other than `mfw`, which is the largest size here. They can be sent to workers. */
  series: ClassifierSettings[];
  /** Ascending. `undefined` is each classifier's default. */
  mfwSizes: (number | undefined)[];
  /** `classifier`, `features`, `mfw`, and the other axes that were set. */
  axes: string[];
}

function* iterateSeries(settings: ClassifierGridSettings, job: Job): Generator<ClassifierSettings> {
  const firstSettings = getFirstSettings(settings);
  const methods = [...iterateValidMethods(toMethodLists(settings), job).take(MAX_SETTING_COUNT + 1)];
  for (const choice of iterateAxes(settings, ["classifier", "features", "segment", "skip", "culling"])) {
    const { options } = CLASSIFIERS[choice.classifier];
    const ownKeys = HYPERPARAMETER_AXES.filter((key) => key in options && !(key in methodOptions));
    for (const method of "measure" in options ? methods : [undefined]) {
      const methodSettings = { ...firstSettings, ...choice, ...method } as ClassifierSettings;
      const define = method && pickMethod(methodSettings).define;
      for (const hyperparameters of iterateAxes(settings, ownKeys))
        yield { ...methodSettings, ...hyperparameters, parameter: method?.parameter, define } as ClassifierSettings;
    }
  }
}

/** A classifier is combined only with the values of its own hyperparameters. */
export function buildClassifierGrid(settings: ClassifierGridSettings, job: Job): ClassifierGrid {
  const mfwSizes = listAxisValues(settings.mfw).toSorted((a, b) => a! - b!);
  const maxSeriesCount = Math.floor(MAX_SETTING_COUNT / mfwSizes.length);
  const series = [...iterateSeries({ ...settings, mfw: mfwSizes.at(-1) }, job).take(maxSeriesCount + 1)];
  if (series.length > maxSeriesCount) {
    throw new LimitError(
      `This grid has too many settings: the limit is ${formatInteger(MAX_SETTING_COUNT)}. Use a larger step in \`mfw\`, or shorter lists.`,
    );
  }
  const isSet = (key: string): boolean =>
    ["classifier", "features", "mfw"].includes(key) || !isDefaultSetting(settings, key);
  return { series, mfwSizes, axes: [...CLASSIFIER_AXES.filter(isSet), ...Object.keys(settings.parameter ?? {})] };
}

/** `settings` has one value per axis, with the `features` and the `mfw` that were in effect. */
export function getAxisValues(axes: readonly string[], settings: ClassifierSettings): AxisValues {
  const { options } = CLASSIFIERS[settings.classifier];
  const values: Record<string, unknown> = settings;
  const isApplicable = (key: string): boolean => key in options || !(HYPERPARAMETER_AXES as string[]).includes(key);
  const getValue = (key: string): unknown =>
    getOwnProperty(settings.parameter, key) ?? (isApplicable(key) ? getOwnProperty(values, key) : null) ?? null;
  return Object.fromEntries(axes.map((key) => [key, getValue(key)])) as AxisValues;
}

/** Returns the indices of the series that have the same tokens and rows, and so need only one count of the texts. */
export function groupSeriesByTable(series: readonly ClassifierSettings[]): number[][] {
  return groupBy(series.keys(), (index) => {
    const { classifier, features, segment } = series[index];
    const { defaultTokenization, chunkLength } = CLASSIFIERS[classifier];
    return JSON.stringify([features ?? defaultTokenization ?? "words", segment ?? { chunkLength }]);
  });
}
