import { selectionOptions, tableOptions } from "../../features/options.ts";
import { defineOption } from "../../options/options.ts";
import { acceptInteger } from "../../options/values.ts";

export const countOptions = {
  mfw: defineOption(acceptInteger(1), "number of most frequent features to list", 5000),
  ...selectionOptions,
  ...tableOptions,
};
