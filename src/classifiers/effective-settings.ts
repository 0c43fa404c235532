// The settings that a classifier was fitted with, for provenance. An undefined value means that an option had no effect.
import { resolveMfwSizes } from "../features/column-order.ts";
import { describeTokenization } from "../features/token-rules.ts";
import type { FrequencyTable } from "../features/types.ts";
import type { Model } from "./model.ts";
import { type ClassifierSettings, fittingOptions } from "./options.ts";
import { CLASSIFIERS, hyperparameterOptions } from "./registry.ts";

const unsetKeys = (keys: string[]): Record<string, undefined> =>
  Object.fromEntries(keys.map((key) => [key, undefined]));

/** Resolves the defaults that depend on the classifier, and unsets the other classifiers' hyperparameters. */
export function describeFit(table: FrequencyTable, settings: ClassifierSettings): Record<string, unknown> {
  const { classifier } = settings;
  const { options, defaultMfw } = CLASSIFIERS[classifier];
  const [mfw] = resolveMfwSizes(table, settings, [settings.mfw ?? defaultMfw]);
  return {
    classifier,
    ...describeTokenization(table.tokenization),
    mfw,
    ...unsetKeys(Object.keys(hyperparameterOptions)),
    ...Object.fromEntries(Object.entries(settings).filter(([key]) => key in options)),
  };
}

/** A model has its classifier and tokenization. Its other fitting options are those of the run that trained it. */
export function describeModel({ classifier, vocabulary }: Model): Record<string, unknown> {
  // The options that split texts into rows apply to the unknown texts, so the model does not determine them.
  const {
    segment: _segment,
    overlap: _overlap,
    samples: _samples,
    sample: _sample,
    ...tokenization
  } = describeTokenization(vocabulary.tokenization);
  return { ...unsetKeys(Object.keys(fittingOptions)), classifier, ...tokenization };
}
