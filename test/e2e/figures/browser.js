import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";

/** The browser to drive. Suites that need one use `describe.skipIf(!executablePath)`. */
export const executablePath = process.env.BURROWS_CHROMIUM;

/** Launches one browser for a suite. Returns a function that opens a file, and records the page's errors and requests. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  afterAll(() => browser.close());

  return async (path, options = {}) => {
    const page = await browser.newPage({ offline: true, viewport: { width: 1400, height: 900 }, ...options });
    onTestFinished(() => page.close());
    const url = pathToFileURL(path).href;
    const unexpectedEvents = [];
    page.on("console", (message) => unexpectedEvents.push(message.text()));
    page.on("pageerror", (error) => unexpectedEvents.push(error.message));
    page.on("request", (request) => {
      if (request.url() !== url && !request.url().startsWith("blob:")) unexpectedEvents.push(request.url());
    });
    await page.goto(url);
    return { page, unexpectedEvents };
  };
}

/** Returns the labels that are clipped by their figure, and the horizontal ones that overlap another, in `font`. */
export function findMisplacedLabels(page, font) {
  return page.$$eval(
    "figure > svg",
    (figures, family) =>
      figures.flatMap((figure) => {
        figure.style.fontFamily = family;
        const frame = figure.getBoundingClientRect();
        const labels = [...figure.querySelectorAll("text")]
          .map((text) => ({ text: text.textContent, box: text.getBoundingClientRect(), skew: text.getCTM().b }))
          .filter(({ box }) => box.width > 0);
        const clippedLabels = labels.filter(
          ({ box }) =>
            box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom,
        );
        // A line's box is taller than its letters, so boxes collide only if they overlap by half their height.
        const hasOverlap = (a, b) =>
          Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
          Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 2;
        const horizontalLabels = labels.filter(({ skew }) => skew === 0);
        const overlappingLabels = horizontalLabels.filter((label, index) =>
          horizontalLabels.slice(0, index).some(({ box }) => hasOverlap(box, label.box)),
        );
        const name = figure.closest("section").id;
        return [
          ...clippedLabels.map(({ text }) => `${name}: "${text}" is clipped`),
          ...overlappingLabels.map(({ text }) => `${name}: "${text}" covers another label`),
        ];
      }),
    font,
  );
}
