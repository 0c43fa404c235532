// Prevents a result from replacing an input, or from being read as a text by a later run.
import { fstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { PathStats } from "#platform";
import { decodeForParsing } from "../corpus/decoding/encoding.ts";
import { createBufferProvider } from "../corpus/documents/chunks.ts";
import { readSource } from "../corpus/documents/read.ts";
import { isAuxiliaryFile, isIgnoredFile } from "../corpus/names.ts";
import { corpusOptions } from "../corpus/options.ts";
import { describeFile, type RootPath, walkPaths } from "../corpus/sources/walk.ts";
import { resolveOptions } from "../options/options.ts";
import { findPathStats, isSameFile } from "../storage/path-stats.ts";
import { UsageError } from "../utils/errors.ts";

/** Whether a walk of `directory` would list `realPath`, which contains no symbolic links. */
function isListedPath(directory: string, realPath: string): boolean {
  const relativePath = relative(realpathSync(directory), realPath);
  return (
    !isAbsolute(relativePath) && !relativePath.split(sep).some(isIgnoredFile) && !isAuxiliaryFile(basename(realPath))
  );
}

/** Whether a walk of `directory` would list the file at `path`, directly or through a link. */
function isListedFile(directory: RootPath, path: string, stats: PathStats): boolean {
  if (isListedPath(directory.path, realpathSync(path))) return true;
  return walkPaths([directory]).sources.some(
    (source) => source.kind === "file" && source.size === stats.size && isSameFile(statSync(source.path), stats),
  );
}

/** Decides by content, so that an earlier result of burrows among the texts may be replaced. */
async function isText(path: string, { size }: PathStats): Promise<boolean> {
  const source = describeFile(path, basename(path), size);
  for await (const { info } of readSource(source, resolveOptions(corpusOptions), createBufferProvider()))
    if (!info.isSkipped) return size > 0;
  if (!/\.[ct]sv$/i.test(path)) return false;
  const { hasProseColumn } = await import("../corpus/documents/readers/rows.ts");
  return hasProseColumn(await decodeForParsing(readFileSync(path)));
}

function statOperands(operands: readonly string[]): RootPath[] {
  return operands.flatMap((path) => {
    const stats = findPathStats(path);
    return stats ? [{ path, stats }] : [];
  });
}

function createSummaryError(outputLabel: string, directory: string): UsageError {
  return new UsageError(
    `${outputLabel} would be a summary among the texts in ${directory}. Save it elsewhere, or as CSV.`,
    {
      option: "output",
    },
  );
}

/** Throws if `outputPath` is one of `operands`, or a text in one of them. */
export async function assertOutputIsNotInput(outputPath: string, operands: readonly string[]): Promise<void> {
  const outputStats = findPathStats(outputPath);
  if (!outputStats?.isFile()) return;
  const roots = statOperands(operands);
  const isInput =
    roots.some(({ stats }) => isSameFile(stats, outputStats)) ||
    (roots.some((root) => root.stats.isDirectory() && isListedFile(root, outputPath, outputStats)) &&
      (await isText(outputPath, outputStats)));
  if (isInput)
    throw new UsageError(`-o ${outputPath} would overwrite an input. Choose another name.`, { option: "output" });
}

/** Throws if `outputPath` is in an operand's directory. This is for a summary, which a later run would read as a text. */
export function assertOutputOutsideCorpus(outputPath: string, operands: readonly string[]): void {
  const realPath = join(realpathSync(dirname(outputPath)), basename(outputPath));
  const root = statOperands(operands).find(({ path, stats }) => stats.isDirectory() && isListedPath(path, realPath));
  if (root) throw createSummaryError(`-o ${outputPath}`, root.path);
}

/** Like `assertOutputOutsideCorpus`, for the file to which the shell has redirected standard output. */
export function assertStdoutOutsideCorpus(operands: readonly string[]): void {
  const outputStats = fstatSync(1);
  if (!outputStats.isFile()) return;
  for (const root of statOperands(operands).filter(({ stats }) => stats.isDirectory())) {
    const outputFile = walkPaths([root]).skippedFiles.find(
      (file) => !isAuxiliaryFile(file) && isSameFile(statSync(join(root.path, file)), outputStats),
    );
    if (outputFile) throw createSummaryError(outputFile, root.path);
  }
}
