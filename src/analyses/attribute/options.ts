import { classifierOptions } from "../../classifiers/options.ts";
import { defineFlag, defineOption, type Settings } from "../../options/options.ts";
import { acceptInteger, acceptNumber } from "../../options/values.ts";

export const attributeOptions = {
  ...classifierOptions,
  top: defineOption(acceptInteger(2), "number of candidates to list for each text", 100),
  deciding: defineOption(acceptInteger(0, 1000), "number of top feature contributions to list for each text", 10),
  nonePrior: defineOption(acceptNumber(0, 1), "prior probability that none of the known authors wrote a text", 0.5),
  secondOpinion: defineFlag("add Cosine Delta's prediction, which the terminal summary and the report always have"),
  verify: defineFlag("add whether burrows verify confirms the predicted author"),
};

export type AttributeSettings = Settings<typeof attributeOptions>;
