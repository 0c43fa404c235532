import { featureBlocksType, selectionOptions } from "../../../../features/options.ts";
import { methodOptions } from "../../../../measures/options.ts";
import { defineOption } from "../../../../options/options.ts";
import { acceptInteger } from "../../../../options/values.ts";

/** Any of these selects the method `impostors`, if `method` is omitted. */
export const impostorOptions = {
  rounds: defineOption(
    acceptInteger(1, 4096),
    "for impostors, the number of random samples of half the features and half the reference",
    100,
  ),
  ...methodOptions,
  measure: { ...methodOptions.measure, help: `for impostors, ${methodOptions.measure.help}` },
  mfw: defineOption(acceptInteger(2), "for impostors, the number of most frequent features", 5000),
  ...selectionOptions,
  features: defineOption(featureBlocksType, "for impostors, what to count: words, words:N or chars:N", "words"),
};
