import { defineFlag, defineOption, type Settings } from "../options/options.ts";
import { acceptOneOf, acceptString } from "../options/values.ts";

/** The options that determine which texts are one work. */
export const workOptions = {
  works: defineOption(
    acceptOneOf(["titles", "files"]),
    "titles makes numbered files with one title one work, and files makes each file a work (default: titles, if unambiguous)",
  ),
  keepCopies: defineFlag("treat copies and near-copies of a text as separate works"),
};

/** The options of every analysis that holds texts out. */
export const groupOptions = {
  groupBy: defineOption(
    acceptString("COLUMN"),
    "hold out together the texts that share this column (default: author if `label` is another class, otherwise work)",
  ),
};

export type WorkSettings = Partial<Settings<typeof workOptions>>;
export type GroupSettings = Partial<Settings<typeof groupOptions>>;
