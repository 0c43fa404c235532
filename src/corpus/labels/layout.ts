// Infers authors from file names and directories.
import { InputError } from "../../utils/errors.ts";
import { formatList } from "../../utils/format.ts";
import { findCommonRoot, normalizeKey, removeDirectory } from "../names.ts";
import { LabelSource } from "../types.ts";
import { removeCopyMarkers } from "./name-words.ts";
import { parseMarker, tokenizeName } from "./titles.ts";

interface InferredLabels {
  source: LabelSource;
  labels: (string | null)[];
}

/** In george_eliot_-_mill, underscores replace spaces. */
const SPACED_SEPARATOR = "_-_";

function getPrefix(text: string, separator: string): string | null {
  return text.slice(0, Math.max(0, text.indexOf(separator))).trim() || null;
}

function listDistinctLabels({ labels }: InferredLabels): string[] {
  return [...new Set(labels)].filter((label) => label !== null);
}

function hasMultipleLabels(inferredLabels: InferredLabels): boolean {
  return new Set(listDistinctLabels(inferredLabels).map(normalizeKey)).size > 1;
}

/** Whether two lists of labels divide the texts into the same groups. */
export function isSamePartition(a: readonly (string | null)[], b: readonly (string | null)[]): boolean {
  const [keyA, keyB] = [a, b].map((labels) => {
    const firstIndices = new Map<string, number>();
    return labels.map((label, index) => firstIndices.getOrInsert(normalizeKey(label ?? ""), index)).join();
  });
  return keyA === keyB;
}

/** Whether `separator` is followed by a title in `fileName`, and not only by the designation of a part. */
function hasTitleAfter(fileName: string, separator: string): boolean {
  if (!fileName.includes(separator)) return false;
  const tokens = tokenizeName(fileName.slice(fileName.indexOf(separator) + separator.length));
  return tokens.some(({ isDigits }) => !isDigits) && parseMarker(tokens, 0) === undefined;
}

/** Returns each file name up to its first underscore or, if most are like george_eliot_-_mill, up to the dash. */
function listFileNamePrefixes(paths: readonly string[]): (string | null)[] {
  const fileNames = paths.map(removeDirectory);
  const isSpaced = 2 * fileNames.filter((name) => hasTitleAfter(name, SPACED_SEPARATOR)).length > paths.length;
  return fileNames.map((name) => getPrefix(name, isSpaced && name.includes(SPACED_SEPARATOR) ? SPACED_SEPARATOR : "_"));
}

/** Whether the first field of a file name is a title or a part, as in emma_ch1 and chapter_01, and so is no author. */
function startsWithPart(path: string): boolean {
  const tokens = tokenizeName(removeDirectory(path));
  const fieldEnd = tokens.findIndex(({ gap }) => gap.includes("_"));
  return fieldEnd < 0 || parseMarker(tokens, 0) !== undefined || parseMarker(tokens, fieldEnd) !== undefined;
}

/**
 * Labels each text by the start of its file name, or by its top-level subdirectory. Without a `requestedSource`, it uses
 * whichever yields several authors.
 */
export function inferAuthors(names: readonly string[], requestedSource?: LabelSource): InferredLabels {
  const paths = names.map(removeCopyMarkers);
  const root = findCommonRoot(paths);
  const byFileName = { source: LabelSource.FileName, labels: listFileNamePrefixes(paths) };
  const byDirectory = {
    source: LabelSource.Directory,
    labels: paths.map((path) => getPrefix(path.slice(root.length), "/")),
  };
  if (requestedSource) return requestedSource === LabelSource.FileName ? byFileName : byDirectory;
  if (!hasMultipleLabels(byDirectory)) return listDistinctLabels(byFileName).length > 0 ? byFileName : byDirectory;
  if (!hasMultipleLabels(byFileName)) return byDirectory;
  if (isSamePartition(byFileName.labels, byDirectory.labels)) return byFileName;
  if (paths.every(startsWithPart)) return byDirectory;
  const formatExamples = (inferredLabels: InferredLabels): string =>
    formatList(listDistinctLabels(inferredLabels), "and", 3);
  throw new InputError(
    `The file names (${formatExamples(byFileName)}) and the directories (${formatExamples(byDirectory)}) indicate ` +
      'different authors. Choose with `label: "name"` or `label: "folder"`.',
  );
}

/** austen_emma#3 → austen_emma */
export function removeSegmentNumber(name: string): string {
  return name.includes("#") ? name.replace(/(?<=.)#\d+$/, "") : name;
}
