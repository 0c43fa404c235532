// Adds the names of texts and features to the errors of formulas, which tasks can only locate by index.
import { getFeatureNames } from "../features/select.ts";
import type { FrequencyTable, Selection } from "../features/types.ts";
import { BurrowsError, InputError } from "../utils/errors.ts";
import { formatList } from "../utils/format.ts";

/**
 * Awaits `result`, which must be computed on all the texts of `table`. If it fails at a location, adds the names to the
 * error's message. Without `selection`, a feature is known only by its rank.
 */
export async function withLocationNames<T>(
  table: FrequencyTable,
  selection: Selection | undefined,
  result: Promise<T>,
): Promise<T> {
  try {
    return await result;
  } catch (error) {
    if (!(error instanceof BurrowsError && error.location)) throw error;
    const { message, code, option, location } = error;
    const textNames = location.rows.map((row) => JSON.stringify(table.texts[row].name));
    const sentences = [
      message,
      textNames.length > 0 && `The texts are ${formatList(textNames)}.`,
      selection &&
        location.column !== undefined &&
        `The feature is ${JSON.stringify(getFeatureNames(table, selection)[location.column])}.`,
    ];
    throw new InputError(sentences.filter(Boolean).join(" "), { code, option });
  }
}
