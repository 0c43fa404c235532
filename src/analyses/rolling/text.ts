// Reads the text to attribute as one token sequence, with the offsets at which its chapters start.
import { labelTexts } from "../../corpus/labels/assign.ts";
import type { WorkSettings } from "../../corpus/work-options.ts";
import { openCorpus } from "../../corpus/sources/open.ts";
import { validateDocuments } from "../../corpus/validation.ts";
import type { CorpusInput, DocumentInfo, TextInfo } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { type WordSettings, wordOptions } from "../../features/options.ts";
import { describeCorpus } from "../../features/tables/tabulate.ts";
import { tabulateSpans, tokenizeCorpus, type TokenStream } from "../../features/tables/tokens.ts";
import { pickTokenRules } from "../../features/token-rules.ts";
import type { FrequencyTable } from "../../features/types.ts";
import { identifyRows } from "../../features/works/identity.ts";
import { resolveOptions } from "../../options/options.ts";
import { InputError } from "../../utils/errors.ts";
import { readContents } from "../shared/contents.ts";
import type { ChapterMark } from "./types.ts";

/** A chapter's label is this prefix of its heading. */
const LABEL_PATTERN = /^.{0,60}/su;

export interface RunningText extends Pick<TokenStream, "tokens" | "vocabulary" | "spec" | "tokenization"> {
  /** Several files are read as one text, in the order of their names. */
  files: { info: TextInfo; wordCount: number }[];
  chapters: ChapterMark[];
}

/** The lines of a file from one heading to the next. The section before the first heading has no label. */
interface Section {
  fileIndex: number;
  label: string | undefined;
  lines: string[];
}

async function readDocuments(
  input: CorpusInput,
  settings: WordSettings,
  job: Job,
): Promise<{ info: DocumentInfo; text: string }[]> {
  const noLinesError = new InputError(
    "`chapters` matches lines, which token lists and tables do not have. Pass the running text.",
  );
  const corpus = await openCorpus(input, settings, job);
  if (corpus.kind !== "texts") throw noLinesError;
  const documents = (await readContents(corpus.sources, settings, job)).map(({ info, content }) => {
    if ("tokens" in content) throw noLinesError;
    return { info, text: content.text };
  });
  const infos = documents.map(({ info }) => info);
  const minWordCounts = documents.map(({ text }) => Number(/\p{L}/u.test(text)));
  return validateDocuments(infos, minWordCounts, job).map((index) => documents[index]);
}

function splitAtHeadings(text: string, fileIndex: number, headingPrefix: string): Section[] {
  const sections: Section[] = [{ fileIndex, label: undefined, lines: [] }];
  for (const line of text.split(/\r\n?|\n/)) {
    if (line.trimStart().startsWith(headingPrefix))
      sections.push({ fileIndex, label: LABEL_PATTERN.exec(line.trim())![0], lines: [] });
    sections.at(-1)!.lines.push(line);
  }
  return sections;
}

/** Each section is tokenized as a separate text, which gives the word offset of each heading. */
async function readWithHeadings(
  input: CorpusInput,
  headingPrefix: string,
  settings: WordSettings,
  job: Job,
): Promise<RunningText> {
  const documents = await readDocuments(input, settings, job);
  const sections = documents.flatMap(({ text }, fileIndex) => splitAtHeadings(text, fileIndex, headingPrefix));
  const { texts, tokens, starts, ...stream } = await tokenizeCorpus(
    sections.map(({ lines }, sectionIndex) => ({ name: String(sectionIndex), author: null, text: lines.join("\n") })),
    resolveOptions(wordOptions, { ...pickTokenRules(settings), keepMarkup: true }),
    job.withoutNotices(),
  );
  const sectionLengths = new Map(texts.map(({ name }, i) => [Number(name), starts[i + 1] - starts[i]]));
  const infos = documents.map(({ info }) => info);
  const labeling = labelTexts(infos, settings, job);
  const files = labeling.texts.map((info) => ({ info, wordCount: 0 }));
  const chapters: ChapterMark[] = [];
  let wordOffset = 0;
  sections.forEach(({ fileIndex, label }, sectionIndex) => {
    if (label !== undefined) chapters.push({ at: wordOffset, label });
    const wordCount = sectionLengths.get(sectionIndex) ?? 0;
    files[fileIndex].wordCount += wordCount;
    wordOffset += wordCount;
  });
  job.emitNotice(describeCorpus(labeling.texts, labeling.labelSources, wordOffset));
  if (chapters.length === 0) job.emitNotice(`\`chapters\` found no line that starts with "${headingPrefix}".`);
  return { ...stream, files, tokens: tokens.subarray(0, wordOffset), chapters };
}

/** Without `headingPrefix`, a text of several files has a chapter per file. */
export async function readRunningText(
  input: CorpusInput,
  headingPrefix: string | undefined,
  settings: WordSettings,
  job: Job,
): Promise<RunningText> {
  if (headingPrefix) return readWithHeadings(input, headingPrefix, settings, job);
  const { texts, tokens, starts, ...stream } = await tokenizeCorpus(input, { ...settings, where: undefined }, job);
  const files = texts.map((info, i) => ({ info, wordCount: starts[i + 1] - starts[i] }));
  const chapters = texts.length > 1 ? texts.map(({ name }, i) => ({ at: starts[i], label: name })) : [];
  return { ...stream, files, tokens: tokens.subarray(0, starts[files.length]), chapters };
}

/** Returns the word counts of each file, by which its work is recognized among the known texts. */
export function tabulateFiles(text: RunningText, settings: WorkSettings, job: Job): Promise<FrequencyTable> {
  let end = 0;
  const spans = text.files.flatMap(({ wordCount }) => [end, (end += wordCount)]);
  const infos = text.files.map(({ info }) => info);
  return identifyRows(tabulateSpans(text, spans, infos), settings, job);
}
