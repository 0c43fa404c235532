// Resolves the labels that an option names to those of the texts.
import * as v from "valibot";
import { normalizeKey } from "../../corpus/names.ts";
import { formatNames } from "../../corpus/validation.ts";
import type { OptionType } from "../../options/values.ts";
import { UsageError } from "../../utils/errors.ts";

/** A label with more comma-separated fields than this must be passed in an array. */
const MAX_FIELDS_PER_LABEL = 16;

/** An array of labels, or a comma-separated string. Only `findLabels` can split that, since "Kafka, Franz" is one label. */
export function acceptLabelList(placeholder: string): OptionType<string | readonly string[]> {
  const label = v.pipe(v.string(), v.nonEmpty());
  const schema = v.union([label, v.pipe(v.array(label), v.nonEmpty())]) as v.GenericSchema<string | readonly string[]>;
  return { kind: "string", schema, description: "a label or a list of labels", placeholder };
}

/** Returns the requested labels as they are spelled in `labels`. A UsageError for an unknown one starts with `optionMention`. */
export function findLabels(
  requestedLabels: string | readonly string[],
  labels: Iterable<string>,
  optionMention: string,
): string[] {
  const labelByKey = new Map([...labels].map((label) => [normalizeKey(label), label]));
  const fields = typeof requestedLabels === "string" ? requestedLabels.split(",") : [...requestedLabels];
  const findLabel = (fieldCount: number): string | undefined =>
    labelByKey.get(normalizeKey(fields.slice(0, fieldCount).join(",")));
  const matchedLabels: string[] = [];
  while (fields.length > 0) {
    let fieldCount = typeof requestedLabels === "string" ? Math.min(fields.length, MAX_FIELDS_PER_LABEL) : 1;
    while (fieldCount > 0 && findLabel(fieldCount) === undefined) fieldCount--;
    if (fieldCount === 0) {
      const labelList = formatNames([...labelByKey.values()].map((label) => `"${label}"`));
      throw new UsageError(`${optionMention} names "${fields[0].trim()}", which is none of the labels ${labelList}.`);
    }
    matchedLabels.push(findLabel(fieldCount)!);
    fields.splice(0, fieldCount);
  }
  return matchedLabels;
}
