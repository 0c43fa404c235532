import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import sax from "sax";
import { expect, test } from "vitest";
import { ANALYSIS_NAMES, loadAnalysis } from "../../../src/analyses/registry.ts";
import {
  cluster,
  consensus,
  explain,
  inspect,
  knn,
  listFigures,
  neighbours,
  toHtml,
  toPng,
  toSvg,
} from "../../../src/api/index.ts";
import { version } from "../../../src/utils/version.ts";
import {
  CLI_PATH,
  captureBytes,
  runBurrows,
  createSuiteDirectory,
  createTempDirectory,
  PROJECT_ROOT,
} from "../../support/run.js";
import { toFiles, generateTexts } from "../../support/synthetic.js";
import { executablePath } from "./browser.js";
import { COMMANDS, createStudyDirectory } from "./study.js";

/** Returns the color of each label of an SVG file. Throws unless the file is well-formed XML. */
function parseLabelColors(svg) {
  const [parser, openTags, labels] = [sax.parser(true, { strictEntities: true }), [], new Map()];
  parser.onerror = (error) => {
    throw error;
  };
  parser.onopentag = (tag) => openTags.push(tag);
  parser.onclosetag = () => openTags.pop();
  parser.ontext = (text) => openTags.at(-1)?.name === "text" && labels.set(text, openTags.at(-1).attributes.fill);
  parser.write(svg).close();
  return labels;
}

const corpusFiles = toFiles(generateTexts({ wordCount: 300, vocabularySize: 150 }));
const corpusDirectory = createSuiteDirectory(corpusFiles);

test("every analysis of texts has a report, and a command in COMMANDS", async () => {
  const analyses = await Promise.all(ANALYSIS_NAMES.map(loadAnalysis));
  const expectedNames = ANALYSIS_NAMES.filter((name) => !["measures", "train"].includes(name));
  expect(analyses.filter(({ loadReport }) => loadReport).map(({ name }) => name)).toEqual(expectedNames);
  expect(Object.keys(COMMANDS).sort()).toEqual(expectedNames.toSorted());
});

test("an SVG file is well-formed XML whatever the names contain", async () => {
  const names = ['<b>x</b>&"', "]]>", "a\u0001b", "a\nb", "\ud800", "\uffff", "a\u00a0b", "&amp;", "2001"];
  const texts = generateTexts({ authorCount: 3 }).map((text, index) => ({
    ...text,
    name: names[index],
    author: names[index % 3],
  }));
  const labels = parseLabelColors(await toSvg("cluster", await cluster(texts)));
  expect([...labels.keys()]).toEqual(
    expect.arrayContaining(['<b>x</b>&"', "]]>", "a\\x01b", "a\\x0ab", "\ufffd", "a\u00a0b", "&amp;", "2001"]),
  );
});

test("--color-by colors the tree by a metadata column, and lists the columns if it names none", () => {
  const cwd = createStudyDirectory();
  const getLabelColors = (...flags) => {
    const labels = parseLabelColors(runBurrows(...COMMANDS.cluster, ...flags, "--format", "svg", { cwd }).stdout);
    return ["紫式部_1", "紫式部_2", "עגנון_1"].map((name) => labels.get(name));
  };
  const [authorColors, parityColors] = [getLabelColors(), getLabelColors("--color-by", "parity")];
  expect([authorColors[0] === authorColors[1], authorColors[0] === authorColors[2]]).toEqual([true, false]);
  expect([parityColors[0] === parityColors[1], parityColors[0] === parityColors[2]]).toEqual([false, true]);

  const { status, stderr } = runBurrows(...COMMANDS.cluster, "--color-by", "genre", "-o", "tree.svg", { cwd });
  expect([status, existsSync(join(cwd, "tree.svg"))]).toEqual([2, false]);
  expect(stderr).toMatch(/--color-by expects .*parity.*"genre"/);
});

test("--figure chooses among a result's figures, and lists them if it names none", () => {
  const drawFigure = (name) => runBurrows("distances", corpusDirectory, "--figure", name, "--format", "svg");
  expect([...parseLabelColors(drawFigure("pairs").stdout).keys()]).toContain("same author");
  expect(drawFigure("pie")).toMatchObject({ status: 2, stderr: expect.stringContaining("expects heat-map or pairs") });
});

test("the library draws what the command draws", async () => {
  const result = await cluster(corpusDirectory);
  expect(await toSvg("cluster", result)).toBe(runBurrows("cluster", corpusDirectory, "--format", "svg").stdout);
  expect((await listFigures("cluster", result)).map(({ name }) => name)).toEqual([
    "dendrogram",
    "silhouettes",
    "heat-map",
    "pairs",
  ]);
  expect(await toHtml("cluster", result)).toContain("The 12 texts fall into 4 clusters");
});

test("a report from the library has the call's version, settings and hashes", async () => {
  const html = await toHtml("cluster", await cluster(corpusDirectory, { mfw: 123 }));
  expect(html).toContain(`burrows ${version}`);
  expect(html).toContain("<td><bdi>mfw</bdi></td><td><bdi>123</bdi></td>");
  for (const text of Object.values(corpusFiles))
    expect(html).toContain(createHash("sha256").update(text).digest("hex"));
});

test("the README's figure is what the demo draws", () => {
  expect(readFileSync(join(PROJECT_ROOT, "docs/images/demo.svg"), "utf8"), "burrows demo -o docs/images/demo.svg").toBe(
    runBurrows("demo", "--format", "svg").stdout,
  );
});

test("no figure is wider than 190 mm, and long names are shortened before it is scaled down", async () => {
  const texts = generateTexts({ authorCount: 20, textsPerAuthor: 4, wordCount: 300, vocabularySize: 150 }).map(
    (text) => ({
      ...text,
      name: `${text.name}, oder die Abenteuer des Don Sylvio von Rosalva, eine Geschichte worin alles natürlich zugeht`,
    }),
  );
  for (const [name, analysis] of Object.entries({ cluster, consensus, explain, inspect, neighbours })) {
    const figures = [
      ...(await toHtml(name, await analysis(texts))).matchAll(/<svg [^>]*?width="(\d+)"[^>]*viewBox="0 0 (\d+)/g),
    ];
    expect(figures.length).toBeGreaterThan(0);
    for (const [, width, viewBoxWidth] of figures) {
      expect((width / 96) * 25.4, name).toBeLessThanOrEqual(190);
      expect(width / viewBoxWidth, name).toBeGreaterThan(name === "consensus" ? 0.7 : 0.95);
    }
  }
});

test("a PNG file is the SVG at 300 dots per inch, and records that resolution", async () => {
  const width = Number(/width="(\d+)"/.exec(await toSvg("cluster", await cluster(corpusDirectory)))[1]);
  const png = captureBytes("cluster", corpusDirectory, "--format", "png");
  expect(png.readUInt32BE(16)).toBe(Math.round((width * 300) / 96));
  expect(Math.round(png.readUInt32BE(png.indexOf("pHYs") + 4) * 0.0254)).toBe(300);
  const scanlines = inflateSync(png.subarray(png.indexOf("IDAT") + 4));
  expect(scanlines.length).toBe(png.readUInt32BE(20) * (1 + 4 * png.readUInt32BE(16)));
  expect([...scanlines.subarray(0, 5), ...scanlines.subarray(-4)]).toEqual([0, ...Array(8).fill(255)]);
});

/** Two figures that differ in one label have different pixels only if the font has those glyphs. */
async function expectDistinctImages(...labels) {
  const renderLabel = async (label) => toPng("knn", await knn({ content: `1,${label}\n1,${label}\n2,z\n2,z\n` }));
  const [a, b] = await Promise.all(labels.map(renderLabel));
  expect(Buffer.compare(a, b)).not.toBe(0);
}

test("Greek and Hebrew are drawn in a PNG file", () => expectDistinctImages("ᾧא", "ἄב"));

test.skipIf(!executablePath)("Chinese is drawn in a PNG file with an installed font", () =>
  expectDistinctImages("紫", "式"),
);

test.runIf(process.platform === "linux")("PNG output fails if no font has a label's characters", () => {
  const cwd = createTempDirectory({ "rows.data": "1,紫\n1,紫\n2,z\n2,z\n", "fonts.conf": "<fontconfig/>" });
  const env = { FONTCONFIG_FILE: join(cwd, "fonts.conf"), PATH: process.env.PATH };
  const { status, stderr } = runBurrows(...COMMANDS.knn, "--format", "png", { cwd, env });
  expect([status, stderr]).toEqual([1, expect.stringContaining('No installed font has the character "紫"')]);
});

test("JSON results include the version, the settings and each input's hash", () => {
  const cwd = createTempDirectory({ ...corpusFiles, ".DS_Store": "ignored" });
  const { provenance } = JSON.parse(
    runBurrows("noise", ".", "--seed", 7, "--repeats", 1, "--format", "json", { cwd }).stdout,
  );
  expect(provenance).toMatchObject({ version, analysis: "noise", settings: { seed: 7, repeats: 1, mfw: 2000 } });
  expect(provenance.inputs).toEqual(
    Object.entries(corpusFiles).map(([name, text]) => ({
      input: "corpus",
      name,
      bytes: text.length,
      sha256: createHash("sha256").update(text).digest("hex"),
    })),
  );
});

test("the command in a report writes the same report again, even into the corpus", () => {
  const cwd = createTempDirectory(corpusFiles);
  runBurrows("cluster", ".", "--names", "{author}_{title}", "-o", "it's a report.html", { cwd });
  const firstReport = readFileSync(join(cwd, "it's a report.html"), "utf8");
  const command = /<pre>(.*)<\/pre>/.exec(firstReport)[1];
  const { status } = spawnSync("sh", ["-c", `burrows() { "$0" "${CLI_PATH}" "$@"; }; ${command}`, process.execPath], {
    cwd,
  });
  expect([status, readFileSync(join(cwd, "it's a report.html"), "utf8")]).toEqual([0, firstReport]);
});

test.each([
  ["csv", []],
  ["json", ["crypto"]],
  ["svg", ["charts"]],
  // resvg's loader refers to `Response`, for which Node loads its HTTP client and crypto.
  ["png", ["charts", "crypto", "rasterizer", "zlib"]],
])("of the slow modules, --format %s loads only %j", (format, expectedModules) => {
  // The launcher reads the program's chunks with readFileSync.
  const spyScript = `
    const fs = require("node:fs"), { readFileSync } = fs;
    let hasCharts = false;
    fs.readFileSync = (...args) => {
      const content = readFileSync(...args);
      hasCharts ||= content.includes("--plot-background");
      return content;
    };
    process.on("exit", () => fs.writeFileSync("loaded.json", JSON.stringify({
      charts: hasCharts,
      crypto: process.moduleLoadList.includes("NativeModule crypto"),
      rasterizer: Object.keys(require.cache).some((path) => path.includes("resvg")),
      zlib: process.moduleLoadList.includes("NativeModule zlib"),
    })));`;
  const cwd = createTempDirectory({ "spy.cjs": spyScript });
  const env = { NODE_OPTIONS: "--require ./spy.cjs" };
  expect(runBurrows("cluster", corpusDirectory, "--format", format, { cwd, env }).status).toBe(0);
  const isLoaded = JSON.parse(readFileSync(join(cwd, "loaded.json"), "utf8"));
  expect(Object.keys(isLoaded).filter((name) => isLoaded[name])).toEqual(expectedModules);
});
