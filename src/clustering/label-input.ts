// The labels that a caller passes for the rows of a matrix.
import { isNumericArray } from "../matrix/input.ts";
import { InputError } from "../utils/errors.ts";
import { formatCount } from "../utils/format.ts";

export type Labels = ArrayLike<string | number>;

/** Returns the labels as an array. Throws an InputError, which calls them `name`, if one is invalid or missing. */
export function validateLabels(input: Labels, name: string, rowCount?: number): (string | number)[] {
  if (!isNumericArray(input) || input.length === 0)
    throw new InputError(`${name} must be an array with a label for each row.`);
  const labels = Array.from<string | number>(input);
  if (rowCount !== undefined && labels.length !== rowCount)
    throw new InputError(`${name} has ${formatCount(labels.length, "label")} for ${formatCount(rowCount, "row")}.`);
  const invalidIndex = labels.findIndex((label) => typeof label !== "string" && !Number.isFinite(label));
  if (invalidIndex < 0) return labels;
  throw new InputError(
    `${name}[${invalidIndex}] is ${String(labels[invalidIndex])}. A label must be a string or a finite number.`,
  );
}
