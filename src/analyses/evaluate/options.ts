import * as v from "valibot";
import { assertHyperparametersApply, classifierOptions } from "../../classifiers/options.ts";
import { featureBlocksType } from "../../features/options.ts";
import { defineFlag, defineOption, type Settings } from "../../options/options.ts";
import { acceptInteger, acceptList, type OptionType, parseNumberOrKeep } from "../../options/values.ts";
import { withClassifierAxes } from "../shared/grid/classifier-options.ts";

export const DEFAULT_FOLD_COUNT = 10;
const MAX_NESTED_FOLD_COUNT = 20;

const foldCountType: OptionType<number | "works"> = {
  kind: "integer",
  choices: ["works"],
  schema: v.union([acceptInteger(2).schema, v.literal("works")]),
  description: 'an integer of at least 2, or "works"',
  placeholder: "N",
  parseText: parseNumberOrKeep,
};

/** With 2 folds, nothing is left to train on beside an outer and an inner fold. */
const nestedFoldCountType: OptionType<number> = {
  ...acceptInteger(0),
  schema: v.pipe(acceptInteger(0, MAX_NESTED_FOLD_COUNT).schema, v.notValues([1, 2])),
  description: `0, or an integer from 3 to ${MAX_NESTED_FOLD_COUNT}`,
};

const { classifier, features } = classifierOptions;

export const evaluateOptions = {
  ...withClassifierAxes(classifierOptions),
  // These two are lists even with one value.
  classifier: {
    ...defineOption(acceptList(classifier.type), classifier.help, "ridge"),
    validate: assertHyperparametersApply,
  },
  features: defineOption(acceptList(featureBlocksType), features.help),
  folds: defineOption(
    foldCountType,
    `number of folds, or "works" for leave-one-work-out (default: ${DEFAULT_FOLD_COUNT})`,
  ),
  nestedFolds: defineOption(nestedFoldCountType, "folds of a grid's nested estimate; 0 omits it", 5),
  shuffle: defineFlag("permute the authors among the works at random, as a control that should score at chance"),
};

export type EvaluateSettings = Settings<typeof evaluateOptions>;
