// Lists verification problems, each with known texts of one author and an unknown text, without reading the texts.
import { joinPaths } from "#platform";
import { removeDirectory } from "../../../corpus/names.ts";
import type { CorpusSettings } from "../../../corpus/options.ts";
import { createTextSources } from "../../../corpus/sources/memory.ts";
import { openCorpus } from "../../../corpus/sources/open.ts";
import type { CorpusInput, Source, TextInput } from "../../../corpus/types.ts";
import { formatNames } from "../../../corpus/validation.ts";
import type { Job } from "../../../engine/job.ts";
import { findPathStats } from "../../../storage/path-stats.ts";
import { InputError } from "../../../utils/errors.ts";
import { findAnswer, findName, findValue, type PairRecord, readRecords, type RecordFile } from "./records.ts";

const TRUTH_FILE_NAMES = ["truth.txt", "truth.jsonl", "truth.json", "truth.csv"];
const KNOWN_KEYS = ["known", "known_text", "text1", "text_1", "text_a"];
const UNKNOWN_KEYS = ["unknown", "unknown_text", "text2", "text_2", "text_b"];
const LAYOUT_HINT = "`pairs` needs a directory for each problem, with known*.txt and one unknown.txt.";

export interface Problem {
  name: string;
  knownSources: Source[];
  unknownSource: Source;
  /** Whether the authors are the same, if the pairs say so. */
  truth?: boolean | undefined;
}

export interface ProblemSet {
  problems: Problem[];
  /** The truth file that accompanies them. */
  truthFile: RecordFile | undefined;
}

/** Returns the file that `input` is, if it is one path of a file or one in-memory text. */
export function toRecordFile(input: CorpusInput): RecordFile | undefined {
  const items = [input].flat() as (string | { name: string; text?: string | Uint8Array })[];
  const [item] = items;
  if (items.length !== 1) return undefined;
  if (typeof item === "string") return findPathStats(item)?.isDirectory() ? undefined : { path: item };
  return item?.text === undefined ? undefined : { path: item.name, content: item.text };
}

function findExistingFile(paths: string[]): RecordFile | undefined {
  const path = paths.find((candidatePath) => findPathStats(candidatePath)?.isFile());
  return path === undefined ? undefined : { path };
}

function parsePair(record: PairRecord, index: number): { name: string; texts: string[]; truth: boolean | undefined } {
  const name = findName(record) ?? String(index + 1);
  const texts = [record.get("pair") ?? [findValue(record, KNOWN_KEYS), findValue(record, UNKNOWN_KEYS)]].flat(2);
  if (texts.length < 2 || !texts.every((text) => typeof text === "string"))
    throw new InputError(`pair ${name} needs two texts: in known and unknown, in text1 and text2, or as the list pair`);
  return { name, texts, truth: findAnswer(record, name) };
}

async function listFileProblems(file: RecordFile, { encoding }: CorpusSettings): Promise<ProblemSet> {
  const pairs = await readRecords(file, encoding, parsePair);
  const sources = createTextSources(
    pairs.flatMap(({ name, texts }) =>
      texts.map((text, index): TextInput => ({
        name: `${name}/${index < texts.length - 1 ? `known${index + 1}` : "unknown"}`,
        text,
      })),
    ),
  ).values();
  const problems = pairs.map(({ name, texts, truth }) => {
    const knownSources = Array.from({ length: texts.length - 1 }, () => sources.next().value!);
    return { name, knownSources, unknownSource: sources.next().value!, truth };
  });
  // PAN names its files NAME.jsonl and NAME-truth.jsonl, or pairs.jsonl and truth.jsonl.
  const directory = file.path.replace(/[^/\\]*$/, "");
  const truthPaths = [
    file.path.replace(/(\.\w+)?$/, "-truth$1"),
    ...(/^pairs\./i.test(file.path.slice(directory.length)) ? TRUTH_FILE_NAMES.map((name) => directory + name) : []),
  ];
  return { problems, truthFile: file.content === undefined ? findExistingFile(truthPaths) : undefined };
}

async function listDirectoryProblems(input: CorpusInput, settings: CorpusSettings, job: Job): Promise<ProblemSet> {
  const corpus = await openCorpus(input, settings, job.withoutNotices());
  const sources = corpus.kind === "texts" ? corpus.sources : [];
  const hasPrefix = ({ file }: Source, prefix: string): boolean =>
    removeDirectory(file).toLowerCase().startsWith(prefix);
  const sourcesByDirectory = Map.groupBy(
    sources.filter((source) => hasPrefix(source, "known") || hasPrefix(source, "unknown")),
    ({ file }) => file.replace(/\/?[^/]*$/, ""),
  );
  const invalidNames: string[] = [];
  const problems = [...sourcesByDirectory].map(([directory, ownSources]): Problem => {
    const name = directory || "problem";
    const { known = [], unknown = [] } = Object.groupBy(ownSources, (source) =>
      hasPrefix(source, "known") ? "known" : "unknown",
    );
    if (known.length === 0 || unknown.length !== 1) invalidNames.push(name);
    return { name, knownSources: known, unknownSource: unknown[0] };
  });
  if (invalidNames.length > 0) throw new InputError(`${LAYOUT_HINT} These differ: ${formatNames(invalidNames)}.`);
  const truthSource = sources.find(({ file }) => TRUTH_FILE_NAMES.includes(file));
  if (truthSource && "content" in truthSource)
    return { problems, truthFile: { path: truthSource.file, content: truthSource.content } };
  const truthPaths = typeof input === "string" ? TRUTH_FILE_NAMES.map((name) => joinPaths(input, name)) : [];
  return { problems, truthFile: findExistingFile(truthPaths) };
}

export async function listProblems(input: CorpusInput, settings: CorpusSettings, job: Job): Promise<ProblemSet> {
  const file = toRecordFile(input);
  const isRecordFile = file && !/\.zip$/i.test(file.path);
  const problemSet = await (isRecordFile
    ? listFileProblems(file, settings)
    : listDirectoryProblems(input, settings, job));
  const names = problemSet.problems.map(({ name }) => name);
  if (names.length === 0)
    throw new InputError(`There are no problems. ${LAYOUT_HINT} It may also be CSV or JSON Lines.`);
  const seenNames = new Set<string>();
  const duplicateName = names.find((name) => seenNames.size === seenNames.add(name).size);
  if (duplicateName !== undefined) throw new InputError(`Two of the \`pairs\` are named ${duplicateName}. Rename one.`);
  return problemSet;
}
