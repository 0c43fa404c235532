// `--stylo-config` supplies the options that no flag sets.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeForParsing } from "../../corpus/decoding/encoding.ts";
import { withFileErrors } from "../../corpus/read-errors.ts";
import { formatFlag } from "../../options/flags.ts";
import { findPathStats } from "../../storage/path-stats.ts";
import { formatCount } from "../../utils/format.ts";
import type { Invocation } from "../command.ts";
import { findOptionFileReader } from "../option-files.ts";
import { writeStderr } from "../output.ts";
import { parseStyloConfig } from "./parse.ts";
import { rejectSetting, resolveStyloSettings } from "./settings.ts";
import { translateStyloSettings } from "./translate.ts";

function formatFlagWithValue([key, value]: [string, unknown]): string {
  if (value === true) return formatFlag(key);
  const isWordList = key === "words" || key === "stopwords";
  return `${formatFlag(key)} ${isWordList ? `(${formatCount((value as string[]).length, "word")})` : String(value)}`;
}

/** Returns `flagValues` and the options that the file at `path` gives. Adds what it reads to `invocation.optionPaths`. */
export async function applyStyloConfig(
  path: string,
  analysisName: string,
  flagValues: Record<string, unknown>,
  { operands, optionPaths, options }: Invocation,
): Promise<Record<string, unknown>> {
  optionPaths.push(path);
  const settings = resolveStyloSettings(
    await withFileErrors(path, async () =>
      parseStyloConfig(new TextDecoder().decode(await decodeForParsing(readFileSync(path)))),
    ),
  );
  if (settings["use.existing.freq.tables"] && operands.some((operand) => findPathStats(operand)?.isDirectory()))
    rejectSetting(settings, "use.existing.freq.tables", "Pass the table instead of a directory of texts.");
  const readWordList = (): unknown => {
    const listPath = join(dirname(path), "wordlist.txt");
    optionPaths.push(listPath);
    return findOptionFileReader("wordList")!(listPath, undefined);
  };
  const values = await translateStyloSettings({ settings, analysisName, options, flagValues, readWordList });
  writeStderr(`From ${path}: ${Object.entries(values).map(formatFlagWithValue).join(" ")}`);
  return { ...values, ...flagValues };
}
