// Tagged texts: CoNLL-U and CoNLL-U Plus (universaldependencies.org/format.html), and the vertical format of
// TreeTagger, the Corpus Workbench and Sketch Engine.
import { type ByteSource, decodeUtf8, encodeUtf8, findBytes } from "#platform";
import { type Pointer, TAGGED_OVERRUN_BYTES, TaggedColumn } from "../../../engine/generated/kernels.ts";
import { withWorkspace, type Workspace } from "../../../engine/workspace.ts";
import { InputError } from "../../../utils/errors.ts";
import { concatBytes } from "../../../utils/typed-arrays.ts";
import { findRecordNames } from "../../fields.ts";
import { normalizeKey } from "../../names.ts";
import type { ReadSettings } from "../../options.ts";
import { detectColumns, type DocumentStart, findDocuments, type TaggedFormat } from "./tagged-layout.ts";
import type { ExtractedText, ReaderContext } from "./types.ts";

const LAYER_COLUMNS: Record<ReadSettings["layer"], TaggedColumn> = {
  form: TaggedColumn.Form,
  lemma: TaggedColumn.Lemma,
  tag: TaggedColumn.Tag,
  xpos: TaggedColumn.Xpos,
};
const UNKNOWN_LEMMAS = ["_", "<unknown>", "@card@", "@ord@", ""];
const LINE_FEED = 0x0a;
const AMPERSAND = 0x26;
const BATCH_BYTES = 2 ** 16;

/** Copies `patterns` in as the pattern list that `createTaggedReader` takes. */
function copyInPatterns(workspace: Workspace, patterns: readonly string[]): Pointer<"u8"> {
  return workspace.copyIn(encodeUtf8(`${patterns.join("\t")}\t\0`));
}

function createSyntaxError(format: TaggedFormat, lineNumber: number, columnCount: number): InputError {
  return new InputError(
    format === "conllu"
      ? `line ${lineNumber} is not CoNLL-U, which has a number and ${columnCount - 1} more tab-separated columns`
      : `line ${lineNumber} has no tag. Each line needs a word, its tag and its lemma, separated by tabs`,
  );
}

/** Returns the layer of each part of `utf8`, which is split at `offsets`. Each tag follows a line feed. */
function extractLayer(
  format: TaggedFormat,
  utf8: Uint8Array,
  offsets: readonly number[],
  { layer, pos }: ReadSettings,
): Uint8Array[] {
  const { columnCount, indices } = detectColumns(format, utf8);
  return withWorkspace((workspace) => {
    const { kernels } = workspace;
    const reader = kernels.createTaggedReader(
      format === "conllu",
      columnCount,
      workspace.copyIn(Uint32Array.from(indices)),
      LAYER_COLUMNS[layer],
      pos ? copyInPatterns(workspace, [...pos, ...pos.map((tag) => tag.toUpperCase())]) : null,
      copyInPatterns(workspace, UNKNOWN_LEMMAS),
      copyInPatterns(workspace, format === "conllu" ? ["SpaceAfter=No"] : ["<g/>", "<g />"]),
    );
    const readPart = (part: Uint8Array): Uint8Array => {
      const outputChunks: Uint8Array[] = [];
      for (let start = 0, end; start < part.length; start = end) {
        end = findBytes(part, LINE_FEED, start + BATCH_BYTES) + 1 || part.length;
        const batch = part.subarray(start, end);
        const lines = batch.at(-1) === LINE_FEED ? batch : concatBytes([batch, Uint8Array.of(LINE_FEED)]);
        workspace.withScope(() => {
          const output = workspace.allocate(Uint8Array, lines.length + TAGGED_OVERRUN_BYTES);
          const outputLength = kernels.readTaggedLines(reader, workspace.copyIn(lines), lines.length, output);
          if (outputLength < 0) throw createSyntaxError(format, -outputLength, columnCount);
          outputChunks.push(workspace.copyOut(Uint8Array, output, outputLength));
        });
      }
      return concatBytes(outputChunks);
    };
    const parts = [0, ...offsets].map((offset, index) => readPart(utf8.subarray(offset, offsets[index])));
    if (kernels.hasTaggedLayerValues(reader) || parts.every(({ length }) => length === 0)) return parts;
    throw new InputError(`its ${layer} column is empty. Choose another \`layer\``);
  });
}

/** Among other files, a path such as `austen_emma.conllu` has a label that its documents would lose. */
function isSingleText(documents: readonly DocumentStart[], file: string, { isEntireCorpus }: ReaderContext): boolean {
  const hasAuthor = ({ fields }: DocumentStart): boolean =>
    Object.keys(fields).some((key) => normalizeKey(key) === "author");
  return !isEntireCorpus && /[_/]/.test(file) && !documents.some(hasAuthor);
}

/** Forms and lemmas are returned as text, to be tokenized like any other. Tags are returned as tokens. */
function readTagged(
  format: TaggedFormat,
  source: ByteSource,
  context: ReaderContext,
  decodeEntities?: (text: string) => string,
): ExtractedText[] {
  const { settings } = context;
  const utf8 = source.read();
  let documents = findDocuments(format, utf8);
  if (documents.length > 1 && isSingleText(documents, source.name, context)) {
    context.notices.push("Read as one text each, since their documents name no author");
    documents = [];
  }
  const offsets = documents.map(({ offset }) => offset);
  const parts = extractLayer(format, utf8, offsets, settings);
  const records = [{}, ...documents.map(({ fields }) => fields)];
  // Words before the first boundary are a document without fields.
  if (documents.length > 0 && parts[0].length === 0) for (const list of [parts, records]) list.shift();
  if (decodeEntities)
    for (const { fields } of documents) for (const key in fields) fields[key] = decodeEntities(fields[key]);

  const names = parts.length > 1 ? findRecordNames(records) : [];
  return parts.map((part, index) => {
    const text = decodeEntities && findBytes(part, AMPERSAND) >= 0 ? decodeEntities(decodeUtf8(part)) : part;
    const info = { name: names[index], fields: records[index] };
    if (settings.layer === "form" || settings.layer === "lemma") return { ...info, text };
    return { ...info, tokens: (typeof text === "string" ? text : decodeUtf8(text)).split("\n").slice(1) };
  });
}

export function readConllu(source: ByteSource, context: ReaderContext): ExtractedText[] {
  return readTagged("conllu", source, context);
}

export async function readVertical(source: ByteSource, context: ReaderContext): Promise<ExtractedText[]> {
  const hasEntities = findBytes(source.read(), AMPERSAND) >= 0;
  const decodeEntities = hasEntities ? (await import("entities/decode")).decodeHTMLStrict : undefined;
  return readTagged("vertical", source, context, decodeEntities);
}
