import { groupOptions } from "../corpus/work-options.ts";
import { featureBlocksType, selectionOptions, tableOptions, tokenRuleOptions } from "../features/options.ts";
import { defineOption, mentionOption, type OptionSet, seedOption, type Settings } from "../options/options.ts";
import { acceptInteger, acceptOneOf } from "../options/values.ts";
import { UsageError } from "../utils/errors.ts";
import { formatList } from "../utils/format.ts";
import { CLASSIFIER_NAMES, type ClassifierName, CLASSIFIERS, hyperparameterOptions } from "./registry.ts";

/** Returns the keys of the `options` whose settings differ from their defaults. */
export function findNonDefaultKeys(options: OptionSet, settings: Record<string, unknown>): string[] {
  return Object.keys(options).filter((key) => settings[key] !== options[key].defaultValue);
}

/** Throws for a hyperparameter that none of the selected classifiers has, since it would be silently ignored. */
export function assertHyperparametersApply(settings: Record<string, unknown>): void {
  const selectedNames = [settings.classifier].flat() as ClassifierName[];
  for (const key of findNonDefaultKeys(hyperparameterOptions, settings)) {
    const supportingNames = CLASSIFIER_NAMES.filter((name) => key in CLASSIFIERS[name].options);
    if (supportingNames.some((name) => selectedNames.includes(name))) continue;
    throw new UsageError(
      `${mentionOption(key)} does not apply to ${formatList(selectedNames, "or")}. Set \`classifier\` to ${formatList(supportingNames, "or")}.`,
      { code: "CONFLICTING_OPTIONS" },
    );
  }
}

/** The options that are fixed once a model is trained. */
export const fittingOptions = {
  classifier: {
    ...defineOption(acceptOneOf(CLASSIFIER_NAMES), formatList(CLASSIFIER_NAMES, "or"), "ridge"),
    validate: assertHyperparametersApply,
  },
  features: defineOption(
    featureBlocksType,
    `${tableOptions.features.help} (default: five blocks for ridge, otherwise words)`,
  ),
  mfw: defineOption(acceptInteger(1), "features in each block (default: 5000 for ridge, 500 for knn, otherwise 2000)"),
  ...tokenRuleOptions,
  ...selectionOptions,
  ...hyperparameterOptions,
  ...groupOptions,
};

const { features: _features, ...readOptions } = tableOptions;

export const classifierOptions = { ...fittingOptions, ...readOptions, seed: seedOption };

export type ClassifierSettings = Settings<typeof classifierOptions>;
