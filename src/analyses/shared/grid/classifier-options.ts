// The axes of a grid of classifiers. Each hyperparameter that a classifier declares is one.
import type { classifierOptions, ClassifierSettings } from "../../../classifiers/options.ts";
import { hyperparameterOptions } from "../../../classifiers/registry.ts";
import { METHOD_LIST_TYPES } from "../../../measures/options.ts";
import { isListable, withAxes, type WithAxes } from "../../../options/axes.ts";
import type { Settings } from "../../../options/options.ts";

type HyperparameterAxis = Exclude<keyof typeof hyperparameterOptions, "define">;

export const HYPERPARAMETER_AXES = Object.entries(hyperparameterOptions).flatMap(([key, { type }]) =>
  isListable(type) ? (key as Exclude<HyperparameterAxis, "parameter">) : [],
);

/** In the order of the columns of a result. `parameter` adds one axis for each name. */
export const CLASSIFIER_AXES = [
  ...(["classifier", "features", "mfw", "culling", "skip", "segment"] as const),
  ...HYPERPARAMETER_AXES,
];

type ClassifierOptions = typeof classifierOptions;
type AxisKey = (typeof CLASSIFIER_AXES)[number] | "parameter";

/** Returns `options`, in which each axis takes a list. */
export function withClassifierAxes<Options extends ClassifierOptions>(options: Options): WithAxes<Options, AxisKey> {
  return withAxes(options, [...CLASSIFIER_AXES, "parameter"], METHOD_LIST_TYPES);
}

export type ClassifierGridSettings = Settings<WithAxes<ClassifierOptions, AxisKey>>;

/** Returns `settings` with the first value of each axis. Without lists, those are the settings of the only run. */
export function getFirstSettings<GridSettings extends ClassifierGridSettings>(
  settings: GridSettings,
): Omit<GridSettings, keyof ClassifierSettings> & ClassifierSettings {
  const pickFirst = (source: object, keys: readonly string[]): object =>
    Object.fromEntries(keys.map((key) => [key, [source[key as never]].flat()[0]]));
  const parameterLists = settings.parameter as object | undefined;
  const parameter = parameterLists && pickFirst(parameterLists, Object.keys(parameterLists));
  return { ...settings, ...pickFirst(settings, CLASSIFIER_AXES), parameter } as never;
}

/** Whether any axis has several values. */
export function isGrid(settings: ClassifierGridSettings): boolean {
  const axes = [...CLASSIFIER_AXES.map((key) => settings[key]), ...Object.values(settings.parameter ?? {})];
  return axes.some((values) => Array.isArray(values) && values.length > 1);
}
