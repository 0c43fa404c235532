import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { build } from "rolldown";
import { describe, expect, test } from "vitest";
import * as burrows from "../../../dist/index.js";
import { createTempDirectory, parseCsv, PROJECT_ROOT, runBurrows } from "../../support/run.js";
import { getCorpusPath, SHARED_DIRECTORY } from "../../support/shared.js";
import { generateTexts } from "../../support/synthetic.js";
import { executablePath, findMisplacedLabels, useBrowser } from "./browser.js";
import { COMMANDS, MARKUP, SCRIPT, createStudyDirectory } from "./study.js";

/** Writes a command's report, and returns its path. */
function writeReport(args, cwd = createStudyDirectory()) {
  const { status, stderr, stdout } = runBurrows(...args, "--format", "html", "-o", "report.html", { cwd });
  expect(status, stderr + stdout).toBe(0);
  return join(cwd, "report.html");
}

async function expectValidReport({ page, unexpectedEvents }) {
  expect(await page.locator("figure > svg text").count()).toBeGreaterThan(3);
  expect(await page.locator(".summary").innerText()).toMatch(/\w+ \w+.*\.$/);
  expect(
    await page.locator("body").evaluate((body) => body.innerHTML.replace(/<script>.*|base64,[^"]*/gs, "")),
  ).not.toMatch(/NaN|undefined|\bnull\b|Infinity|\[object|⚠/);
  const names = await page.$$eval("section", (sections) => sections.map(({ id }) => id));
  expect(names).toEqual([...new Set(names)]);
  for (const font of ["Arial", "DejaVu Sans"]) expect(await findMisplacedLabels(page, font)).toEqual([]);
  const countClippedTables = (tables) =>
    tables.filter(
      (table) =>
        table.offsetWidth > table.parentElement.clientWidth + 1 ||
        table.offsetHeight > table.parentElement.clientHeight + 1,
    ).length;
  expect(await page.$$eval("table", countClippedTables)).toBe(0);
  expect(unexpectedEvents).toEqual([]);
}

async function downloadFile(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

describe.skipIf(!executablePath)("in Chromium", () => {
  const openPage = useBrowser();

  test.each(Object.entries(COMMANDS))("the report of %s opens without errors or clipped labels", async (_, args) => {
    const openedPage = await openPage(writeReport(args));
    await expectValidReport(openedPage);
    expect(await openedPage.page.locator("b, script").count()).toBe(1);
  });

  test("the check on labels detects one that is clipped", async () => {
    const { page } = await openPage(writeReport(COMMANDS.cluster));
    await page.$eval("#dendrogram svg", (svg) => (svg.viewBox.baseVal.x = -150));
    expect(await findMisplacedLabels(page, "Arial")).toContainEqual(
      expect.stringMatching(/dendrogram: "WW.*" is clipped/),
    );
  });

  test("names that contain markup appear as text in figures, tables and tooltips", async () => {
    const { page, unexpectedEvents } = await openPage(writeReport(COMMANDS.cluster));
    for (const name of [`${MARKUP}_1`, `${SCRIPT}_1`]) {
      expect(await page.locator("#result td").allTextContents()).toContain(name);
      await page.locator("#dendrogram").getByText(name, { exact: true }).first().hover();
      expect(await page.getByRole("tooltip").innerText()).toBe(`${name}\n${name.slice(0, -2)}`);
    }
    await page.locator("h1").hover();
    expect(await page.getByRole("tooltip").isVisible()).toBe(false);
    expect(unexpectedEvents).toEqual([]);
  });

  test("a click on a heading sorts by number, and a second click reverses", async () => {
    const { page } = await openPage(
      writeReport(["sweep", "known", "--metadata", "metadata.csv", "--mfw", "50:400:50"]),
    );
    const readMfwSizes = async () => (await page.locator("#result td:nth-child(5)").allTextContents()).map(Number);
    const ascendingSizes = (await readMfwSizes()).sort((a, b) => a - b);
    const heading = page.locator("#result").getByRole("button", { name: "mfw" });
    await heading.click();
    expect(await readMfwSizes()).toEqual(ascendingSizes);
    await heading.press("Enter");
    expect(await readMfwSizes()).toEqual(ascendingSizes.toReversed());
  });

  test("a figure downloads as SVG, as PNG and as its data, and the result as the command's CSV", async () => {
    const directory = createStudyDirectory();
    const { page, unexpectedEvents } = await openPage(writeReport(COMMANDS.project, directory));
    const figure = page.locator("#texts");
    const svg = await downloadFile(page, figure.getByRole("button", { name: "SVG" }));
    expect(svg.name).toBe("texts.svg");
    expect(String(svg.bytes)).toMatch(/^<svg xmlns=.*紫式部.*<\/svg>$/s);
    const png = await downloadFile(page, figure.getByRole("button", { name: "PNG" }));
    expect([png.name, png.bytes.toString("latin1", 1, 4)]).toEqual(["texts.png", "PNG"]);

    const { stdout } = runBurrows(...COMMANDS.project, { cwd: directory });
    const data = await downloadFile(page, figure.getByRole("link"));
    expect(parseCsv(String(data.bytes)).map((row) => Object.values(row)[2])).toEqual(
      parseCsv(stdout).map((row) => row.PC1),
    );
    const result = await downloadFile(page, page.locator("#result").getByRole("link"));
    expect(String(result.bytes)).toBe(`\uFEFF${stdout}`);
    expect(unexpectedEvents).toEqual([]);
  });

  test("the browser platform rasterizes a figure to a PNG file", async () => {
    const { output } = await build({
      input: join(PROJECT_ROOT, "src/figures/files/png.ts"),
      platform: "browser",
      write: false,
      output: { format: "iife", name: "png" },
    });
    const { page, unexpectedEvents } = await openPage(
      join(createTempDirectory({ "page.html": `<script>${output[0].code}</script>` }), "page.html"),
    );
    const svg =
      '<svg xmlns="http://www.w3.org/2000/svg" width="96" height="32"><rect width="48" height="32" fill="red"/></svg>';
    const bytes = Buffer.from(await page.evaluate(async (svg) => [...(await globalThis.png.convertToPng(svg))], svg));
    const scanlines = inflateSync(bytes.subarray(bytes.indexOf("IDAT") + 4));
    expect([bytes.readUInt32BE(16), bytes.readUInt32BE(20), scanlines.length]).toEqual([300, 100, 100 * (1 + 4 * 300)]);
    expect([...scanlines.subarray(0, 5), ...scanlines.subarray(-4)]).toEqual([0, 255, 0, 0, 255, 255, 255, 255, 255]);
    // The browser's decoder checks the CRCs.
    const decodeWidth = async (bytes) => (await createImageBitmap(new Blob([Uint8Array.from(bytes)]))).width;
    expect(await page.evaluate(decodeWidth, [...bytes])).toBe(300);
    expect(unexpectedEvents).toEqual([]);
  });

  test("a browser bundle of the library gives the same results and figures as Node", async () => {
    const { output } = await build({
      input: join(PROJECT_ROOT, "src/api/index.ts"),
      platform: "browser",
      write: false,
      logLevel: "silent",
      output: { format: "iife", name: "burrows", codeSplitting: false },
    });
    const directory = createTempDirectory({
      "page.html": '<meta charset="utf-8">',
    });
    // Plot shifts lines by half a pixel if devicePixelRatio is 1, and never does in Node.
    const { page, unexpectedEvents } = await openPage(join(directory, "page.html"), { deviceScaleFactor: 2 });
    await page.addScriptTag({ content: output[0].code });
    const runAnalyses = async (texts, library = globalThis.burrows) => {
      const sweep = await library.sweep(texts, { mfw: [50, 100] });
      const attribution = await library.attribute(texts.slice(1), [{ name: "unknown", text: texts[0].text }]);
      return [JSON.stringify(sweep), JSON.stringify(attribution), await library.toSvg("sweep", sweep)];
    };
    const texts = generateTexts();
    expect(await page.evaluate(runAnalyses, texts)).toEqual(await runAnalyses(texts, burrows));
    expect(unexpectedEvents).toEqual([]);
  });

  test("figures and their tooltips work without JavaScript", async () => {
    const { page } = await openPage(writeReport(COMMANDS.cluster), { javaScriptEnabled: false });
    expect(await page.locator("#dendrogram svg").isVisible()).toBe(true);
    expect(await page.locator("#dendrogram svg title").allTextContents()).toContain("紫式部_1\n紫式部");
  });

  test
    .skipIf(!SHARED_DIRECTORY)
    .each([
      "cluster tei",
      "project tei",
      "distances german",
      "cluster federalist/known",
      "consensus german",
      "consensus english --segment 20000",
      "sweep federalist/known --mfw 500",
      "cluster english --segment 2300 --mfw 100",
      "project english --segment 2300 --mfw 100",
      "distances english --segment 2300 --mfw 100",
    ])("the report of %s is valid too", async (commandLine) => {
    const [command, name, ...options] = commandLine.split(" ");
    const openedPage = await openPage(writeReport([command, getCorpusPath(name), ...options], createTempDirectory()));
    await expectValidReport(openedPage);
    const heights = await openedPage.page.$$eval("figure > svg", (figures) =>
      figures.map((svg) => svg.height.baseVal.value),
    );
    expect(Math.max(...heights)).toBeLessThan(1600);
  });
});
