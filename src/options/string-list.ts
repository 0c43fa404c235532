import * as v from "valibot";
import type { OptionType } from "./values.ts";

const MAX_STRING_COUNT = 1000;

/** One string or several. Unlike `acceptList` it keeps commas and duplicates, since its items are paths or names. */
export function acceptStringList(placeholder: string): OptionType<string | readonly string[], string[]> {
  const stringSchema = v.pipe(v.string(), v.nonEmpty());
  return {
    kind: "string",
    repeatable: true,
    schema: v.pipe(
      v.union([stringSchema, v.pipe(v.array(stringSchema), v.maxLength(MAX_STRING_COUNT))]),
      v.transform((input) => [input].flat()),
    ) as v.GenericSchema<string | readonly string[], string[]>,
    description: `a non-empty string, or a list of up to ${MAX_STRING_COUNT}`,
    placeholder,
  };
}
