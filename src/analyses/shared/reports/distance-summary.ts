import { cross, extent, least, max, mean, range } from "d3";
import { runLinkage } from "../../../clustering/agglomerative.ts";
import { computeLeafOrder, listMerges } from "../../../clustering/linkage.ts";
import type { TextInfo } from "../../../corpus/types.ts";
import { withWorkspace } from "../../../engine/workspace.ts";
import { drawHeatMap, MAX_HEAT_MAP_SIZE } from "../../../figures/charts/heat-map.ts";
import { drawHistogram, BinCounter } from "../../../figures/charts/histogram.ts";
import { collapseLeaves, type Leaf, createLeafPalette } from "../../../figures/charts/leaves.ts";
import { formatRounded } from "../../../figures/drawing/text.ts";
import type { FigureOptions } from "../../../figures/options.ts";
import type { Chart, Figure } from "../../../figures/types.ts";
import { formatCount, formatInteger } from "../../../utils/format.ts";
import { sampleTextsForFigures } from "../figure-sample.ts";
import { createTextLeaves, formatLegendTitle } from "./texts.ts";
import { joinSentences } from "./format.ts";

/** The sentences and figures that describe a distance matrix. `false` marks one that does not apply. */
interface DistanceSummary {
  samplingNote: string | false;
  nearestPairNote: string;
  meansNote: string | false;
  figures: (Figure | false)[];
}

/** A heat map of too many texts for a row each has about this many rows. */
const BLOCK_COUNT = 60;

function computeWardOrder(square: Float64Array, textCount: number): number[] {
  if (textCount < 2) return range(textCount);
  // Ward's squares must neither overflow nor underflow, and division by a power of two is exact.
  const divisor = 2 ** Math.floor(Math.log2(max(square) || 1));
  const scaledSquare = square.map((distance) => distance / divisor);
  return withWorkspace((workspace) => computeLeafOrder(listMerges(runLinkage(workspace, scaledSquare, "ward"))));
}

/** Texts that are adjacent in `order` are averaged in blocks, if there are too many for a row each. */
function drawDistanceHeatMap(
  leaves: Leaf[],
  allLeaves: Leaf[],
  order: number[],
  square: Float64Array,
  legendTitle: string,
): Chart {
  const blockSize = Math.ceil(order.length / (order.length > MAX_HEAT_MAP_SIZE ? BLOCK_COUNT : MAX_HEAT_MAP_SIZE));
  const blocks = range(0, order.length, blockSize).map((start) => order.slice(start, start + blockSize));
  const blockLeaves = blocks.map((block) => collapseLeaves(block.map((text) => leaves[text])));
  const means = blocks.map((rowBlock) =>
    blocks.map(
      (columnBlock) =>
        mean(cross(rowBlock, columnBlock), ([a, b]) => (a === b ? undefined : square[a * order.length + b])) ?? 0,
    ),
  );
  // The zeros on the diagonal would take up much of the color scale.
  const [minMean = 0, maxMean = 1] = extent(means.flat(), (cell) => cell || undefined);
  return drawHeatMap({
    rows: { items: blockLeaves },
    columns: { items: blockLeaves },
    palette: createLeafPalette(allLeaves, blockLeaves, legendTitle),
    getValue: (row, column) => means[row][column],
    getText: (row, column) => formatRounded(means[row][column]),
    label: "Distance",
    domain: [minMean, maxMean],
    scheme: "reversedBlues",
    hasSquareCells: true,
  });
}

/** Pairs within one work are counted separately, because they would bias the distances within a group downward. */
function buildPairHistograms(
  texts: TextInfo[],
  leaves: Leaf[],
  square: Float64Array,
): Record<"sameGroup" | "differentGroup" | "sameWork", BinCounter> {
  const [minDistance = 0, maxDistance = 1] = extent(square, (distance, cell) =>
    cell % (leaves.length + 1) === 0 ? undefined : distance,
  );
  const [sameGroup, differentGroup, sameWork] = range(3).map(() => new BinCounter(minDistance, maxDistance));
  for (const [a, { group }] of leaves.entries()) {
    for (let b = 0; b < a && group !== null; b++) {
      if (leaves[b].group === null) continue;
      const target =
        texts[a].work === texts[b].work ? sameWork : group === leaves[b].group ? sameGroup : differentGroup;
      target.add(square[a * leaves.length + b]);
    }
  }
  return { sameGroup, differentGroup, sameWork };
}

/**
 * `getDistance` takes indices into `allTexts`, and is called only for the texts of `sampleTextsForFigures`. Without a
 * clustering's `order`, the heat map has the leaf order of Ward's tree.
 */
export function summarizeDistances(
  allTexts: TextInfo[],
  getDistance: (a: number, b: number) => number,
  options: FigureOptions,
  order?: number[],
): DistanceSummary {
  const sample = sampleTextsForFigures(order ?? range(allTexts.length));
  const sampleSize = sample.length;
  const texts = sample.map((index) => allTexts[index]);
  const allLeaves = createTextLeaves(allTexts, options);
  const leaves = sample.map((index) => allLeaves[index]);
  const square = new Float64Array(sampleSize ** 2).map((_, cell) =>
    getDistance(sample[Math.floor(cell / sampleSize)], sample[cell % sampleSize]),
  );
  const { sameGroup, differentGroup, sameWork } = buildPairHistograms(texts, leaves, square);
  const hasBothPairTypes = sameGroup.valueCount > 0 && differentGroup.valueCount > 0;
  const groupName = options.colorBy ?? "author";
  const samplingNote =
    sampleSize < allTexts.length &&
    `This is an evenly spaced sample of ${formatInteger(sampleSize)} of the ${formatInteger(allTexts.length)} texts.`;
  const nearestCell = least(range(square.length), (cell) => (cell % (sampleSize + 1) === 0 ? Infinity : square[cell]))!;

  return {
    samplingNote,
    nearestPairNote:
      sampleSize === 1
        ? "A single text has no distance to any other."
        : `Of ${formatCount(sampleSize, "text")}, the nearest two are ${texts[Math.floor(nearestCell / sampleSize)].name} and ${texts[nearestCell % sampleSize].name}, at ${formatRounded(square[nearestCell])}.`,
    meansNote:
      hasBothPairTypes &&
      `The mean distance is ${formatRounded(sameGroup.sum / sameGroup.valueCount)} between works of the same ${groupName}, and ${formatRounded(differentGroup.sum / differentGroup.valueCount)} between other works.`,
    figures: [
      {
        name: "heat-map",
        title: "Distances between all texts",
        caption: joinSentences(
          `Rows and columns are in the order of ${order ? "the clustering" : "Ward's tree"}, so that groups of similar texts form dark squares on the diagonal.`,
          sampleSize > MAX_HEAT_MAP_SIZE && "Each cell is the mean of a block of adjacent texts.",
          samplingNote,
        ),
        draw: () =>
          drawDistanceHeatMap(
            leaves,
            allLeaves,
            order ? range(sampleSize) : computeWardOrder(square, sampleSize),
            square,
            formatLegendTitle(options),
          ),
      },
      hasBothPairTypes && {
        name: "pairs",
        title: `Same ${groupName} against different ${groupName}`,
        caption: joinSentences(
          `The less the distributions overlap, the better a distance predicts the ${groupName}.`,
          samplingNote,
        ),
        draw: () =>
          drawHistogram(
            [
              ...sameGroup.getBins(`same ${groupName}`),
              ...differentGroup.getBins(`different ${groupName}`),
              ...sameWork.getBins("same work"),
            ],
            { x: { label: "Distance" }, itemNoun: "pairs" },
          ),
      },
    ],
  };
}
