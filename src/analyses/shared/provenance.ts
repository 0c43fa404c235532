// What is needed to repeat a run. Only the formats that include it load this module, so no other run pays for hashing.
import {
  computeSha256,
  encodeUtf8,
  type FileDigest,
  type FileRead,
  findBytes,
  getBaseName,
  getUtf8Length,
  joinPaths,
  readFileRange,
  resolvePath,
  withReadLog,
} from "#platform";
import { sortByPath } from "../../corpus/names.ts";
import type { Job } from "../../engine/job.ts";
import { type InputRecord, type Provenance, REPORT_GENERATOR_TAG } from "../../formats/provenance.ts";
import { resolveFileDigests } from "../../storage/file-digests.ts";
import { version } from "../../utils/version.ts";
import type { AnalysisCall } from "./analysis.ts";

type SettingValues = Provenance["settings"];

const NO_DIGEST = { bytes: null, sha256: null };
/** A report's generator tag is within this many bytes of its start. */
const REPORT_HEAD_BYTES = 1024;

function computeTextDigest(text: string | Uint8Array): FileDigest {
  return { bytes: typeof text === "string" ? getUtf8Length(text) : text.length, sha256: computeSha256([text]) };
}

/** A report in a corpus directory is read, but never counted. */
function isReport(path: string): boolean {
  return (
    /\.html?$/i.test(path) &&
    findBytes(readFileRange(path, 0, REPORT_HEAD_BYTES), encodeUtf8(REPORT_GENERATOR_TAG)) >= 0
  );
}

/** Returns each path, text or table that the call was passed, with the name of its input or option. */
function listOperands({ analysis, inputs, settings }: AnalysisCall): { input: string; value: unknown }[] {
  const entries = [
    ...analysis.inputs.map(({ name }, index): [string, unknown] => [name, inputs[index]]),
    ...Object.entries(settings).filter(
      ([key, value]) => typeof value === "string" && analysis.options[key].type.kind === "corpus",
    ),
  ];
  return entries.flatMap(([input, value]) => [value ?? []].flat().map((item: unknown) => ({ input, value: item })));
}

/** Returns the nearest of `rootPaths` that is `path` or contains it. */
function findRootPath(path: string, rootPaths: ReadonlySet<string>): string | undefined {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1))
    if (rootPaths.has(path.slice(0, end))) return path.slice(0, end);
  return undefined;
}

/** A file that no operand contains, such as one that an XML file includes, has the input "included". */
function listInputRecords(call: AnalysisCall, digests: Map<string, FileDigest>): InputRecord[] {
  const operands = listOperands(call);
  const resolveRoot = (path: string): string => resolvePath(path).replace(/\/$/, "");
  const rootPaths = new Set(operands.flatMap(({ value }) => (typeof value === "string" ? resolveRoot(value) : [])));
  const files = sortByPath([...digests].map(([file, digest]) => ({ file, digest })));
  const filesByRoot = Map.groupBy(files, ({ file }) => findRootPath(file, rootPaths));
  const records = operands.flatMap(({ input, value }): InputRecord[] => {
    if (typeof value !== "string") {
      const { name = input, text } = value as { name?: string; text?: string | Uint8Array };
      return [{ input, name, ...(text === undefined ? NO_DIGEST : computeTextDigest(text)) }];
    }
    const rootPath = resolveRoot(value);
    const rootFiles = filesByRoot.get(rootPath)?.filter(({ file }) => file === rootPath || !isReport(file));
    const getName = (file: string): string =>
      file === rootPath ? value : joinPaths(value, file.slice(rootPath.length));
    return (
      rootFiles?.map(({ file, digest }) => ({ input, name: getName(file), ...digest })) ?? [
        { input, name: value, ...NO_DIGEST },
      ]
    );
  });
  const includedFiles = filesByRoot.get(undefined) ?? [];
  return [
    ...records,
    ...includedFiles.map(({ file, digest }) => ({ input: "included", name: getBaseName(file), ...digest })),
  ];
}

/** Converts settings to JSON data, with each custom function as its source code. */
export function serializeSettings(settings: object): SettingValues {
  const json = JSON.stringify(settings, (_key, value: unknown) =>
    typeof value === "function" ? String(value) : value,
  );
  return JSON.parse(json) as SettingValues;
}

/** Returns the provenance of `call` for the settings as they were passed, and with no file hashed. */
export function describeCall(call: AnalysisCall, digests = new Map<string, FileDigest>()): Provenance {
  const { analysis, settings } = call;
  return {
    version,
    analysis: analysis.name,
    settings: serializeSettings(settings),
    inputs: listInputRecords(call, digests),
  };
}

/** Runs `callback`, which does the work of `call`, and records the files that it reads and the settings that it reports. */
export async function recordProvenance<T>(
  call: AnalysisCall,
  job: Job,
  callback: (job: Job) => Promise<T>,
): Promise<[output: T, provenance: Provenance]> {
  const { options } = call.analysis;
  const settings: SettingValues = { ...call.settings };
  let variants: SettingValues[] | undefined;
  const onSettings = (reports: SettingValues[]): void => {
    if (reports.length > 1) variants = reports.map(serializeSettings);
    for (const key of Object.keys(options).filter((name) => name in reports[0])) {
      const value = reports[0][key];
      if (reports.every((report) => report[key] === undefined)) delete settings[key];
      // With variants, a setting stays as it was passed, so that it repeats the run.
      else if (reports.length > 1) settings[key] = call.settings[key];
      else settings[key] = options[key].type.repeatable && !options[key].type.keepsScalar ? [value].flat() : value;
    }
  };
  const reads: FileRead[] = [];
  const output = await withReadLog(reads, () => callback(job.withCallbacks({ onSettings })));
  const provenance = describeCall({ ...call, settings }, await resolveFileDigests(reads, job));
  return [output, variants ? { ...provenance, variants } : provenance];
}
