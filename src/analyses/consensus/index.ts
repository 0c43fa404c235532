import { encodeLabels } from "../../clustering/labels.ts";
import { LINKAGES } from "../../clustering/linkage.ts";
import type { Job } from "../../engine/job.ts";
import { selectionOptions, tableOptions } from "../../features/options.ts";
import type { Selection, Tabulable } from "../../features/types.ts";
import { estimateDistanceMs, estimateVectorBytes } from "../../measures/cost.ts";
import { withLocationNames } from "../../measures/locations.ts";
import { parseMethod } from "../../measures/method.ts";
import { METHOD_LIST_TYPES, methodOptions } from "../../measures/options.ts";
import { withAxes } from "../../options/axes.ts";
import { defineFlag, defineOption, seedOption } from "../../options/options.ts";
import { acceptInteger, acceptIntegerList, acceptNumber, acceptOneOf } from "../../options/values.ts";
import { LimitError } from "../../utils/errors.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import { createSharedArray } from "../../utils/typed-arrays.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import consensusTask from "./consensus.task.ts";
import { buildConsensusGrid } from "./grid.ts";
import { buildNetworkEdges } from "./network.ts";
import { buildConsensusTree } from "./tree.ts";
import type { ConsensusResult } from "./types.ts";

/** The matrix and its running sums must fit in the 4 GiB of one thread. */
const MAX_TEXT_COUNT = 15_000;
/** The limit of texts × settings × neighbors, which bounds the numbers of edges and of distinct splits. */
const MAX_LINK_COUNT = 15_000_000;
/** The approximate time of one tree for each cell of the matrix. */
const MS_PER_CELL = 8e-6;

const options = {
  mfw: defineOption(
    acceptIntegerList(1),
    "numbers of most frequent features, or a range FIRST:LAST:STEP",
    "200:2000:200",
  ),
  method: defineOption(acceptOneOf(LINKAGES), "ward, ward.D (as in stylo), complete, average or single", "ward"),
  strength: defineOption(
    acceptNumber(0.5, 1),
    "fraction of the trees that must contain a split; always more than half",
    0.5,
  ),
  neighbours: defineOption(
    acceptInteger(1, 100),
    "number of nearest neighbors that each setting links a text to in the network",
    3,
  ),
  weights: defineOption(
    acceptOneOf(["linear", "quadratic", "log"]),
    "link weights by rank: 3, 2, 1 (linear), their squares (quadratic) or their logarithms (log)",
    "linear",
  ),
  otherWorks: defineFlag("in the network, never link the segments or files of one work"),
  ...withAxes(methodOptions, ["measure", "transform", "norm", "scaling", "parameter"], METHOD_LIST_TYPES),
  ...withAxes(selectionOptions, ["skip"]),
  culling: defineOption(acceptIntegerList(0, 100), "percentages of the texts that a feature must occur in", 0),
  ...withAxes(tableOptions, ["features"]),
  seed: { ...seedOption, help: "seed of `samples`, and of the figures' layouts" },
};

function assertFeasible(selections: Selection[], settingCount: number, k: number, job: Job): void {
  const textCount = selections[0].textCount;
  const operationLabel = `A consensus of ${formatInteger(textCount)} texts at ${formatCount(settingCount, "setting")}`;
  const sizeHint = "Use fewer texts or a longer `segment`";
  if (textCount > MAX_TEXT_COUNT)
    throw new LimitError(`${operationLabel} exceeds the limit of ${formatInteger(MAX_TEXT_COUNT)} texts. ${sizeHint}.`);
  if (textCount * settingCount * k > MAX_LINK_COUNT) {
    throw new LimitError(
      `${operationLabel} exceeds the limit of ${formatInteger(MAX_LINK_COUNT)} links. Use fewer values of \`mfw\` or \`culling\`.`,
    );
  }
  const bytesPerThread = 12 * textCount ** 2 + Math.max(...selections.map(estimateVectorBytes));
  const byteCount =
    Math.min(job.engine.threads, settingCount) * bytesPerThread + textCount * settingCount * (60 + 4 * k);
  job.assertMemoryAvailable(byteCount, operationLabel, `${sizeHint}, or fewer \`threads\`.`);
}

export default defineAnalysis({
  name: "consensus",
  summary: "Find the tree and the network that many MFW and culling settings agree on.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options,
  examples: [
    "burrows consensus novels -o tree.svg",
    "burrows consensus novels --mfw 100:1000:100 --culling 0:100:20 -o tree.nwk",
    "burrows consensus novels -o edges.csv",
    "burrows consensus novels --format nodes -o nodes.csv",
  ],
  tasks: [consensusTask],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [corpus: Tabulable], settings, job): Promise<ConsensusResult> {
    const { strength, neighbours: k } = settings;
    const { table, selections, methods, grid, gridSettings } = await buildConsensusGrid(corpus, settings, job);
    const { texts } = table;
    const textCount = texts.length;
    assertFeasible(selections, grid.length, k, job);

    const groups = encodeLabels(texts.map(({ name, work }) => (settings.otherWorks ? work : name)));
    const mergePairs = createSharedArray(Uint32Array, grid.length * 2 * (textCount - 1));
    const neighbors = createSharedArray(Int32Array, grid.length * textCount * k);
    const estimatedMs =
      sum(
        selections.flatMap((selection) =>
          methods.map((method) =>
            estimateDistanceMs(selection, parseMethod(method), textCount ** 2 / 2, selection.widths.at(-1)!),
          ),
        ),
      ) +
      grid.length * textCount ** 2 * MS_PER_CELL;
    const clustering = job.run(
      consensusTask,
      { selections, grid, methods, linkage: settings.method, groups, k, mergePairs, neighbors },
      { stage: "clustering", itemCount: grid.length, estimatedMs },
    );
    await withLocationNames(table, selections.length === 1 ? selections[0] : undefined, clustering);
    return {
      texts,
      grid: gridSettings,
      strength,
      tree: buildConsensusTree(mergePairs, textCount, strength),
      edges: buildNetworkEdges(neighbors, textCount, k, settings.weights),
      seed: settings.seed,
    };
  },
});
