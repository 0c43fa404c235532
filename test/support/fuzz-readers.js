// node --max-old-space-size=256 test/support/fuzz-readers.js SEED RUN_COUNT [MAX_REPEATED_BYTES]
//
// Reads mutated files of every format, and prints a report as JSON. A failure is an internal error or invalid UTF-8.
import { isUtf8 } from "node:buffer";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { unzipSync } from "fflate";
import { createBufferProvider } from "../../src/corpus/documents/chunks.ts";
import { readSource } from "../../src/corpus/documents/read.ts";
import { corpusOptions } from "../../src/corpus/options.ts";
import { openCorpus } from "../../src/corpus/sources/open.ts";
import { Engine } from "../../src/engine/engine.ts";
import { Job } from "../../src/engine/job.ts";
import { resolveOptions } from "../../src/options/options.ts";
import { BurrowsError } from "../../src/utils/errors.ts";
import * as formats from "./file-formats.js";
import { TABLE_SAMPLES } from "./table-samples.js";

const [seed, runCount, maxRepeatedBytes = 2000] = process.argv.slice(2).map(Number);

const TEI_BODY = `<p>a-<lb/>b <choice><sic>c</sic><corr>&e;</corr></choice><app><rdgGrp><lem>d</lem></rdgGrp></app>
  <restore><del>e</del></restore><w part="I">f<lb/>g</w><delSpan spanTo="#x"/><anchor xml:id="x"/><![CDATA[h]]>
  <xi:include href="b.xml"><xi:fallback>i &amp; j</xi:fallback></xi:include></p>`;
const DOCTYPE = `<!DOCTYPE TEI SYSTEM "a.dtd" [<!-- c --><!ENTITY % p "<!ENTITY e '<hi>&#65;</hi>'>">%p;]>`;
const DOCX_BODY = `<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr></w:sdt>
  <w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:fldChar w:fldCharType="end"/><w:t>one</w:t></w:r></w:p>`;
const SAMPLES = [
  ["a.xml", formats.createTei(TEI_BODY, { doctype: DOCTYPE })],
  ["a.html", formats.createHtml('<p class="toc">one <b>two</b> &eacute;</p>')],
  ["a.docx", formats.createDocx(DOCX_BODY)],
  [
    "a.epub",
    formats.createEpub(
      ['<h1>a</h1><a href="b">b</a>', "two"],
      {},
      '<reference type="toc" href="text/chapter 0.xhtml"/>',
    ),
  ],
  ["a.zip", formats.createZip({ "a/b.txt": "one", "a/c.txt.gz": gzipSync("two") })],
  ["a.md", "---\na: b\n---\n# One {#a}\n\n*two* [three](a.html)[^1] {% a %} [@b]\n\n[^1]: four\n    five\n"],
  ["a.txt", `題\n\n${"-".repeat(12)}\n《》：ルビ\n${"-".repeat(12)}\n｜猫《ねこ》が※［＃「山」、U+5C71］\n底本：本\n`],
  ["a.txt", "######OpenITI#\n#META# a\n#META#Header#End#\n### |EDITOR|\n# a\n### | ![a](b) قال PageV01P001\n~~ms1"],
  ["a.txt", formats.addGutenbergBoilerplate("one two")],
  ["a.txt", "The Project Gutenberg Etext of A\n\nlegal terms at the end\n\none\n\n*END*THE SMALL PRINT*\n"],
  ["a.txt", "To: a\nFrom: b c\n\n[10:15] a: <b c=d>e</b> &f; \\g{h} [[i|j]] {{k}} http://l \x1b[1m\x1b]0;m\x07"],
  ["a.conllu", formats.createConllu("one two.\nthree")],
  ["a.vrt", formats.createVertical("one two.")],
  ["a.csv", 'id,text\n1,"one ""two""."\n2,three.\n'],
  ["a.csv", "_text,_author,the,of\na_x,a,1,2.5\nb_x,b,3,4\n"],
  ["a.jsonl", '{"id":1,"text":"one two."}\n{"id":2,"text":"three."}\n'],
  ...TABLE_SAMPLES,
];
const TOKENS = [
  ..."<>&;\"'[]{}%#\\/\n\r\t \0-,=".split(""),
  "<!--",
  "<![CDATA[",
  "</p>",
  "&#0;",
  "\xff",
  "\xef\xbb\xbf",
];
const INTERNAL_ERROR_PATTERN =
  /corrupt \(.*(undefined|null|out of range|not a function|not iterable|Invalid \w+ length|detached)/;

/** Each takes the file with one character per byte. Repetition reveals time that grows faster than the input. */
const MUTATIONS = [
  (text, start) => text.slice(0, start),
  (text, start, end) => text.slice(0, start) + text.slice(end),
  (text, start, _, value) => text.slice(0, start) + String.fromCharCode(value % 256) + text.slice(start + 1),
  (text, start, _, value) => text.slice(0, start) + TOKENS[value % TOKENS.length] + text.slice(start),
  (text, start, end) =>
    text.slice(0, start) + text.slice(start, end).repeat(maxRepeatedBytes / (end - start)) + text.slice(end),
];

function mutateBytes(content, edits) {
  let text = Buffer.from(content).toString("latin1");
  for (const [mutate, position, length, value] of edits) {
    const start = position % (text.length + 1);
    text = mutate(text, start, start + length, value);
  }
  return Buffer.from(text, "latin1");
}

/** A mutated archive rarely passes its checksums, so most runs mutate one of its members instead. */
function mutateFile(content, edits, memberIndex) {
  const isArchive = typeof content !== "string" && String.fromCharCode(content[0], content[1]) === "PK";
  if (!isArchive || memberIndex % 4 === 0) return mutateBytes(content, edits);
  const members = unzipSync(content);
  const name = Object.keys(members)[(memberIndex >> 2) % Object.keys(members).length];
  return formats.createZip({ ...members, [name]: mutateBytes(members[name], edits) });
}

const job = new Job(new Engine({ threads: 1, useCallingThread: true }));

/** Throws a BurrowsError if the file is rejected. */
async function readFile(name, text, options) {
  const settings = resolveOptions(corpusOptions, options);
  const { sources = [] } = await openCorpus([{ name, text }], settings, job);
  for (const source of sources) {
    for await (const { info, chunks = [] } of readSource(source, settings, createBufferProvider())) {
      for await (const chunk of chunks) if (!isUtf8(chunk)) throw new Error("A chunk is not valid UTF-8.");
      if (info.error) throw new BurrowsError(info.error.reason);
    }
  }
}

const index = fc.noBias(fc.nat(2 ** 20));
const edit = fc.tuple(fc.constantFrom(...MUTATIONS), index, fc.integer({ min: 1, max: 24 }), index);
const options = fc.constantFrom({}, {}, { lenientXml: true, choice: "original" });
const runs = fc.tuple(fc.constantFrom(...SAMPLES), fc.array(edit, { minLength: 1, maxLength: 3 }), index, options);
const report = { readCount: 0, rejectedCount: 0, failures: [], slowestRun: { ms: 0 } };
const sampledRuns = await fc.sample(runs, { seed, numRuns: runCount });
for (const [run, [[name, content], edits, memberIndex, runOptions]] of sampledRuns.entries()) {
  const bytes = mutateFile(content, edits, memberIndex);
  const startTime = performance.now();
  try {
    await readFile(name, bytes, runOptions);
    report.readCount++;
  } catch (error) {
    if (error instanceof BurrowsError && !INTERNAL_ERROR_PATTERN.test(error.message)) report.rejectedCount++;
    else report.failures.push({ run, name, message: error.message });
  }
  const ms = Math.round(performance.now() - startTime);
  if (ms > report.slowestRun.ms) report.slowestRun = { ms, run, name };
}
console.log(JSON.stringify(report));
