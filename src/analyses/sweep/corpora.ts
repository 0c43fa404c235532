// Decides whether a list of inputs is several corpora, or the files of one.
import { isRereadable } from "../../storage/path-stats.ts";
import type { Job } from "../../engine/job.ts";
import type { FrequencyTable, Tabulable } from "../../features/types.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";

interface NamedTable {
  /** The path, or "corpus 1" for a corpus in memory. */
  name: string;
  table: FrequencyTable;
}

type CorpusReader = (corpus: Tabulable, job: Job) => Promise<FrequencyTable>;

/** Whether `input` is a list of texts or of paths, or a table, rather than one text or one path. */
function isCompleteCorpus(input: unknown): boolean {
  return Array.isArray(input) || (typeof input === "object" && input !== null && "texts" in input);
}

/** Reads each path as a corpus. Returns undefined as soon as one has fewer than two authors. */
async function tryReadSeparately(
  paths: readonly string[],
  readCorpus: CorpusReader,
  job: Job,
): Promise<NamedTable[] | undefined> {
  const notices: string[] = [];
  const corpora: NamedTable[] = [];
  for (const path of paths) {
    const onNotice = (notice: string): void => void notices.push(`${path}: ${notice}`);
    const table = await readCorpus(path, job.withCallbacks({ onNotice })).catch((error: unknown) => {
      // If the error also applies to the combined corpus, reading that will throw it again.
      if (!(error instanceof InputError)) throw error;
    });
    if (!table || new Set(table.texts.flatMap(({ author }) => author ?? [])).size < 2) return undefined;
    corpora.push({ name: path, table });
  }
  for (const notice of notices) job.emitNotice(notice);
  job.emitNotice(
    `Scoring these as ${formatCount(paths.length, "corpus", "corpora")}. Use \`together\` to combine them.`,
  );
  return corpora;
}

/** Returns the corpora in `inputs`, or undefined if `inputs` is one corpus. */
export async function readSeparateCorpora(
  inputs: readonly unknown[],
  readCorpus: CorpusReader,
  job: Job,
): Promise<NamedTable[] | undefined> {
  if (inputs.every((input) => typeof input === "string")) {
    const paths = [...new Set(inputs)];
    return paths.length > 1 && paths.every(isRereadable) ? tryReadSeparately(paths, readCorpus, job) : undefined;
  }
  if (!inputs.some(isCompleteCorpus)) return undefined;
  const corpora: NamedTable[] = [];
  for (const [index, input] of inputs.entries()) {
    corpora.push({
      name: typeof input === "string" ? input : `corpus ${index + 1}`,
      table: await readCorpus(input as Tabulable, job),
    });
  }
  return corpora;
}
