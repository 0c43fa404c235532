import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import sax from "sax";
import { extractText, getDocumentProxy } from "unpdf";
import { expect, test } from "vitest";
import { cluster, consensus, toPdf } from "../../../src/api/index.ts";
import { encodeLatex } from "../../../src/formats/latex.ts";
import { formatResult } from "../../support/encode-result.js";
import { createTempDirectory, runBurrows } from "../../support/run.js";
import { generateTexts, toFiles } from "../../support/synthetic.js";

const NAMES = ['<b>x</b>&"', "\\input{x}$%", "=1+1", "Достоевский", "a) Tj (b", "]]>", "&amp;", "a\u0001b", "2001"];
const plainTexts = generateTexts({ authorCount: 3, wordCount: 200, vocabularySize: 80 });
const texts = plainTexts.map((text, index) => ({
  ...text,
  name: NAMES[index],
  metadata: { year: String(1850 + index), constructor: NAMES[index] },
}));

async function readPdfLines(bytes) {
  return (await extractText(await getDocumentProxy(new Uint8Array(bytes)))).text[0].split("\n");
}

test("a PDF file has the figure's size, embeds its fonts, and keeps names as text", async () => {
  const result = await cluster(texts);
  const bytes = await toPdf("cluster", result, { width: 127, height: 101.6 });
  const source = Buffer.from(bytes).toString("latin1");
  expect(source).toContain("/MediaBox [0 0 360 288]");
  expect(source.match(/\/FontFile2/g)).toHaveLength(source.match(/\/Type \/FontDescriptor/g).length);
  expect(source).not.toMatch(/Helvetica|\/Subtype \/Image/);
  expect(await readPdfLines(bytes)).toEqual(expect.arrayContaining(NAMES.with(7, "a\\x01b")));
  expect(await toPdf("cluster", result, { width: 127, height: 101.6 })).toEqual(bytes);
});

test("a PDF file has right-to-left words in visual order", async () => {
  const { loadPdfFonts, splitIntoRuns } = await import("../../../src/platform/node/pdf-text.ts");
  const markup = splitIntoRuns("<text>a אב (גד) 12 הו b</text>", loadPdfFonts(""));
  const runs = Array.from(markup.matchAll(/<tspan[^>]*>([^<]*)/g), ([, text]) => text);
  expect(runs).toEqual(["a ", "הו", " ", "12", " ", "(", "גד", ")", " ", "אב", " b"]);
});

test("a LaTeX table escapes special characters, and aligns the decimals of each column", () => {
  const rows = [
    ["\\input{x}$%", 1, -0.51234],
    ["[a]--^^~ ", 20, 0.25],
    ["*&#_\n<", null, -1e-9],
  ];
  expect([...encodeLatex({ header: ["a_b", "n", "x"], rows })].join("")).toBe(String.raw`% Needs \usepackage{booktabs}
\begin{tabular}{lrr}
\toprule
a\_b & n & x \\
\midrule
\textbackslash{}input\{x\}\$\% & 1 & $-$0.512 \\
{[}a]-\kern0pt{}-\textasciicircum{}\textasciicircum{}\textasciitilde{}\textvisiblespace{} & 20 & 0.250 \\
{*}\&\#\_\textbackslash{}x0a\textless{} &  & 0.000 \\
\bottomrule
\end{tabular}
`);
  expect(() => encodeLatex({ header: Array(101).fill("x"), rows: [] })).toThrow("at most 100 columns");
});

test("a GEXF file is well-formed, and has the names, typed metadata and edges of the network", async () => {
  const result = await consensus(texts, { mfw: [20, 40, 60] });
  const [parser, tags] = [sax.parser(true, { strictEntities: true }), []];
  parser.onerror = (error) => expect.fail(error.message);
  parser.onopentag = (tag) => tags.push(tag);
  parser.write(await formatResult("consensus", result, "gexf")).close();
  const listAttributes = (name) => tags.filter((tag) => tag.name === name).map(({ attributes }) => attributes);
  expect(listAttributes("node").map(({ label }) => label)).toEqual(NAMES.with(7, "a\ufffdb"));
  expect(listAttributes("attribute").map(({ title, type }) => [title, type].join(" "))).toEqual([
    "author string",
    "work string",
    "year integer",
    "_constructor string",
  ]);
  expect(listAttributes("edge").map(({ source, target, weight }) => [source, target, weight].map(Number))).toEqual(
    result.edges.map(({ source, target, weight }) => [source, target, weight]),
  );
});

test("a repeated -o writes each format and figure from one run", () => {
  const cwd = createTempDirectory(toFiles(plainTexts));
  const flags = "-o a,b.svg --figure variance -o - --format csv -o c.svg --figure biplot -o d.tex".split(" ");
  const { stdout, stderr } = runBurrows("project", ".", ...flags, { cwd });
  const readOutput = (name) => readFileSync(join(cwd, name), "utf8");
  expect(stderr.match(/9 texts/g)).toHaveLength(1);
  expect(stdout).toMatch(/^text,author,PC1,PC2\n/);
  expect(readOutput("a,b.svg")).toContain(">PC8<");
  expect(readOutput("c.svg")).toContain('aria-label="Biplot"');
  expect(readOutput("d.tex")).toContain("text & author & PC1 & PC2");
});

test.each([
  ["cluster -o a.csv -o ./a.csv", "is repeated"],
  ["cluster -o a.csv -o b.svg --format json", "one for each -o"],
  ["cluster -o a.csv -o b.svg --figure pairs,k", "2 values of --figure for 1 image file"],
  ["count -o a.csv -o b.burrows", "must be the only output"],
])("%s is a usage error, and writes nothing", (commandLine, expectedMessage) => {
  const cwd = createTempDirectory();
  const { status, stderr } = runBurrows(...commandLine.split(" "), ".", { cwd });
  expect([status, stderr, existsSync(join(cwd, "a.csv"))]).toEqual([
    2,
    expect.stringContaining(expectedMessage),
    false,
  ]);
});
