// Counts the English novels in each input format, against Python's readers and Polars.
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import {
  createConllu,
  createDocx,
  createEpub,
  escapeXml,
  createHtml,
  createPdf,
  quoteCell,
  createTei,
  wrapLines,
  createZip,
} from "../../test/support/file-formats.js";
import { parseCsvBody, readCountRows } from "../harness/answers.js";
import { ensureCorpus, ensureInput, readTexts, removeByteOrderMark } from "../harness/inputs.js";

const LINES_PER_PAGE = 60;
const ARCHIVE_PATH = "$SCRATCH/english.zip";

/** Returns one paragraph per line. Some novels have no blank lines, so a paragraph ends at a sentence end. */
const formatParagraphs = (text) => text.replace(/\s+/g, " ").replace(/(.{300,}?[.!?]) /g, "$1\n");

const formatXmlParagraphs = (text) => wrapLines(formatParagraphs(text), "p");

const formatDocxParagraph = (line) => `<w:p><w:r><w:t>${escapeXml(line)}</w:t></w:r></w:p>`;

/** Returns pages of ASCII lines. */
function splitPages(text) {
  const lines = text
    .replace(/\s+/g, " ")
    .replace(/[^ -~]/g, "'")
    .match(/\S.{0,80}(?= |$)/g);
  return Array.from({ length: Math.ceil(lines.length / LINES_PER_PAGE) }, (_, page) =>
    lines.slice(LINES_PER_PAGE * page, LINES_PER_PAGE * (page + 1)),
  );
}

/** The peer is given `encoding`, whereas burrows detects it. Slow formats use only the first `novelCount` novels. */
const FORMATS = {
  TEI: { extension: "xml", encode: (text) => createTei(formatXmlParagraphs(text)) },
  gzip: { extension: "txt.gz", encode: (text) => gzipSync(text) },
  "UTF-16": {
    extension: "txt",
    encode: (text) => iconv.encode(text, "utf-16le", { addBOM: true }),
    encoding: "UTF-16",
  },
  "Windows-1252": {
    extension: "txt",
    encode: (text) => iconv.encode(`${text} café`, "windows-1252"),
    encoding: "Windows-1252",
  },
  HTML: { extension: "html", encode: (text) => createHtml(formatXmlParagraphs(text)) },
  DOCX: {
    extension: "docx",
    encode: (text) => createDocx(formatParagraphs(text).split("\n").map(formatDocxParagraph).join("")),
  },
  EPUB: { extension: "epub", encode: (text) => createEpub([formatXmlParagraphs(text)]) },
  CSV: { extension: "csv", encode: (text) => `text,year\n${quoteCell(text)},1900\n` },
  "JSON Lines": { extension: "jsonl", encode: (text) => JSON.stringify({ text }) },
  "CoNLL-U": { extension: "conllu", encode: (text) => createConllu(formatParagraphs(text)), novelCount: 6 },
  // PDF readers differ in which hyphenated words they rejoin.
  PDF: { extension: "pdf", encode: (text) => createPdf(splitPages(text)), novelCount: 6, relativeTolerance: 0.01 },
};

/** Returns a `[fileName, content]` pair for each novel. */
function encodeNovels(context, { extension = "txt", encode = (text) => text, novelCount } = {}) {
  return readTexts(context, "english")
    .slice(0, novelCount)
    .map(({ name, text }) => [`${name}.${extension}`, encode(removeByteOrderMark(text))]);
}

function defineCount(name, corpusPath, { encoding = "UTF-8", relativeTolerance = 0 } = {}) {
  function matches(rows, { stdout }) {
    const [actual, expected] = [rows.flat(), parseCsvBody(stdout).flat()];
    const isWithinTolerance = (count, i) => Math.abs(count - expected[i]) <= Math.ceil(relativeTolerance * count);
    return actual.length === expected.length && actual.every(isWithinTolerance);
  }
  return {
    name,
    args: ["count", corpusPath, "--mfw", "100"],
    readAnswer: readCountRows,
    peer: { program: "input.py", args: [corpusPath, "100", encoding], matches },
  };
}

export default [
  defineCount("plain text", "$CORPORA/english"),
  {
    ...defineCount("zip", ARCHIVE_PATH),
    prepare: (context) =>
      ensureInput(context, ARCHIVE_PATH, (path) =>
        writeFileSync(path, createZip(Object.fromEntries(encodeNovels(context)))),
      ),
  },
  ...Object.entries(FORMATS).map(([formatName, format]) => {
    const directory = `$SCRATCH/english-${formatName}`;
    return {
      ...defineCount(format.novelCount ? `${formatName}, ${format.novelCount} novels` : formatName, directory, format),
      prepare: (context) => ensureCorpus(context, directory, () => encodeNovels(context, format)),
    };
  }),
];
