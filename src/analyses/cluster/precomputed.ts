import { openCorpus } from "../../corpus/sources/open.ts";
import type { CorpusSettings } from "../../corpus/options.ts";
import type { TextInfo } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { describeCorpus, isFrequencyTable } from "../../features/tables/tabulate.ts";
import type { Tabulable } from "../../features/types.ts";
import { copyDistances, createDistanceReader } from "../../matrix/distance-input.ts";
import { InputError } from "../../utils/errors.ts";

/** Reads a table that is a square distance matrix, in any format that `distances` writes except JSON. */
export async function readPrecomputedDistances(
  input: Tabulable,
  settings: CorpusSettings,
  job: Job,
): Promise<{ texts: TextInfo[]; matrix: Float64Array }> {
  const corpus = isFrequencyTable(input)
    ? input
    : await openCorpus(input, { ...settings, textsIn: "rows", tableValues: "shares" }, job);
  if (corpus.kind !== "table")
    throw new InputError(
      "`precomputed` takes a square matrix of distances as CSV, .npy or Arrow. Omit it for a corpus.",
    );
  const { texts, table, labelSources: origin } = corpus;
  const rowNames = new Set(texts.map(({ name }) => name));
  if (
    table.features.every((columnName) => rowNames.has(columnName)) &&
    table.features.some((columnName, index) => columnName !== texts[index].name)
  ) {
    throw new InputError("The matrix has its columns in another order than its rows. Use the same order for both.");
  }
  const { cells } = await copyDistances(job, createDistanceReader(table.counts));
  job.emitNotice(describeCorpus(texts, origin, null));
  return { texts, matrix: cells };
}
