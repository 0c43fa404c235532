import { lab, rgb } from "d3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { BinCounter } from "../../../src/figures/charts/histogram.ts";
import { collapseLeaves } from "../../../src/figures/charts/leaves.ts";
import { COLORS, createPalette } from "../../../src/figures/drawing/palette.ts";
import { buildSvgDocument } from "../../../src/figures/files/document.ts";
import { truncateLabel, measureText } from "../../../src/figures/drawing/text.ts";

/** Matrices on linear RGB for complete dichromacy, after Machado, Oliveira and Fernandes (2009). */
const VISION_MATRICES = {
  "normal vision": [1, 0, 0, 0, 1, 0, 0, 0, 1],
  protanopia: [0.152286, 1.052583, -0.204868, 0.114503, 0.786281, 0.099216, -0.003882, -0.048116, 1.051998],
  deuteranopia: [0.367322, 0.860646, -0.227968, 0.280085, 0.672501, 0.047413, -0.01182, 0.04294, 0.968881],
  tritanopia: [1.255528, -0.076749, -0.178779, -0.078411, 0.930809, 0.147602, 0.004733, 0.691367, 0.3039],
};

function toLinearRgb(color) {
  const { r, g, b } = rgb(color);
  return [r, g, b].map((value) => (value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4));
}

function simulateVision(color, matrix) {
  const [r, g, b] = toLinearRgb(color);
  const mixed = [0, 3, 6].map((row) =>
    Math.min(1, Math.max(0, matrix[row] * r + matrix[row + 1] * g + matrix[row + 2] * b)),
  );
  return lab(
    rgb(...mixed.map((value) => 255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055))),
  );
}

test.each(Object.entries(VISION_MATRICES))("any two colors are 25 CIELAB units apart with %s", (_, matrix) => {
  const colors = COLORS.map((color) => simulateVision(color, matrix));
  const colorDistances = colors.flatMap((x, index) =>
    colors.slice(0, index).map((y) => Math.hypot(x.l - y.l, x.a - y.a, x.b - y.b)),
  );
  expect(Math.min(...colorDistances)).toBeGreaterThanOrEqual(25);
});

test("every color has a contrast of 3:1 on white", () => {
  const luminances = COLORS.map(toLinearRgb).map(([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b);
  expect(1.05 / (Math.max(...luminances) + 0.05)).toBeGreaterThanOrEqual(3);
});

test("no two of 56 authors share both color and symbol", () => {
  const palette = createPalette(Array.from({ length: 56 }, (_, index) => `author ${index}`));
  expect(new Set(palette.groups.map(palette.getStyle).map(({ color, symbol }) => color + symbol)).size).toBe(56);
});

test("a truncated label fits its maximum width, and keeps both ends", async () => {
  await fc.assert(
    fc.property(
      fc.string({ unit: "grapheme", maxLength: 200, size: "max" }),
      fc.integer({ min: 100, max: 340 }),
      (text, maxWidth) => {
        const truncatedLabel = truncateLabel(`A ${text} z`, maxWidth);
        expect(measureText(truncatedLabel)).toBeLessThanOrEqual(maxWidth);
        expect(truncatedLabel).toMatch(/^A.*z$/s);
      },
    ),
  );
});

test("two names in a label keep their arrow and their ends", () => {
  expect(truncateLabel(`A${"m".repeat(90)}z → B${"m".repeat(90)}y`)).toMatch(/^Am+…m+z → Bm+…m+y$/);
  expect(truncateLabel(`A${"m".repeat(90)}z → Fontane`)).toMatch(/^Am+…m+z → Fontane$/);
});

test("a histogram counts each value in the bin that contains it", async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: -500, max: 500 }), { minLength: 1 }), (hundredths) => {
      const values = hundredths.map((value) => value / 100);
      const bins = new BinCounter(Math.min(...values), Math.max(...values)).addAll(values).getBins("");
      const filterBinValues = ({ from, to }) =>
        values.filter((value) => value >= from && (value < to || to === bins.at(-1).to));
      expect(bins.map((bin) => bin.fraction)).toEqual(bins.map((bin) => filterBinValues(bin).length / values.length));
      expect(bins.flatMap(filterBinValues)).toHaveLength(values.length);
    }),
  );
});

test("a collapsed branch has a group's color if 75% of its texts belong to it", () => {
  const createLeaves = (...groups) => groups.map((group) => ({ label: "text", group }));
  expect(collapseLeaves(createLeaves("Eliot", "Eliot"))).toEqual({ label: "Eliot (2 texts)", group: "Eliot" });
  expect(collapseLeaves(createLeaves("Hardy", "Eliot", "Eliot"))).toEqual({
    label: "Eliot (2 of 3 texts)",
    group: null,
  });
  expect(collapseLeaves(createLeaves("Hardy", "Eliot", "Eliot", "Eliot")).group).toBe("Eliot");
});

test("coordinates are rounded to a thousandth of a pixel, and texts keep their digits", () => {
  const markup = '<text x="27.46153846153846" y="-1.4210854715202004e-14" dx="3e-7" dy="0.32em">a 0.123456</text>';
  expect(
    buildSvgDocument({ layOut: () => ({ width: 50, height: 50, markup }) }, { title: "", caption: "" }).svg,
  ).toContain('<text x="27.462" y="0" dx="0" dy="0.32em">a 0.123456</text>');
});
