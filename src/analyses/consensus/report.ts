import { sort, sum } from "d3";
import { buildDataTable } from "../../figures/charts/data.ts";
import { drawNetwork, MAX_NETWORK_EDGES } from "../../figures/charts/network.ts";
import { MAX_LABELED_LEAVES, drawRadialTree } from "../../figures/charts/radial-tree.ts";
import type { FigureOptions } from "../../figures/options.ts";
import type { Report } from "../../figures/types.ts";
import { formatCount, formatInteger, formatPercent } from "../../utils/format.ts";
import { describeColors, createTextLeaves, formatLegendTitle } from "../shared/reports/texts.ts";
import { joinSentences, filterSentences } from "../shared/reports/format.ts";
import type { ConsensusEdge, ConsensusResult } from "./types.ts";

function sumWeights(edges: ConsensusEdge[]): number {
  return sum(edges, ({ weight }) => weight);
}

export default function buildReport(result: ConsensusResult, options: FigureOptions): Report {
  const { texts, grid, strength, tree, edges, seed } = result;
  const leaves = createTextLeaves(texts, options);
  const legendTitle = formatLegendTitle(options);
  const splitCount = tree.filter(({ support }) => support !== null).length;
  const unanimousCount = tree.filter(({ support }) => support === 1).length;
  const labeledEdges = edges.filter(
    ({ source, target }) => texts[source].author !== null && texts[target].author !== null,
  );
  const sameAuthorEdges = labeledEdges.filter(({ source, target }) => texts[source].author === texts[target].author);
  return {
    title: "Consensus tree",
    summary: filterSentences(
      `Over ${formatCount(grid.length, "setting")}, the trees of ${formatCount(texts.length, "text")} agree on ${formatCount(splitCount, "split")}, and on ${formatInteger(unanimousCount)} of these without exception.`,
      sameAuthorEdges.length > 0 &&
        `In the network of nearest neighbors, ${formatPercent(sumWeights(sameAuthorEdges) / sumWeights(labeledEdges))} of the weight joins texts by the same author.`,
    ),
    sections: [
      {
        name: "tree",
        title: "Consensus tree",
        caption: joinSentences(
          `The splits on which the trees agree, at a consensus strength of ${formatPercent(strength)}. The tree is unrooted. Branch lengths have no meaning, and the branches of a node are in random order.`,
          "Dashed branches start at an unresolved node: the trees do not agree on how they join.",
          texts.length <= MAX_LABELED_LEAVES && "A number is the percentage of trees with that split; a dot means all.",
          describeColors(leaves, options),
        ),
        draw: () => drawRadialTree(leaves, tree, { seed, legendTitle }),
      },
      {
        name: "network",
        title: "Consensus network",
        caption: joinSentences(
          "Each text is linked to its nearest neighbors under every setting, and the width of an edge shows its total weight. The layout is force-directed, from a start that `seed` determines: only the edges have a meaning.",
          edges.length > MAX_NETWORK_EDGES && "Only the strongest edges of each text are drawn.",
          describeColors(leaves, options),
        ),
        draw: () => drawNetwork(leaves, edges, { seed, order: tree.flatMap(({ text }) => text ?? []), legendTitle }),
      },
      {
        name: "links",
        title: "The strongest links",
        caption: "Pairs of texts by how often and how closely they are neighbors.",
        table: buildDataTable(
          sort(edges, (edge) => -edge.weight),
          [
            ["text", ({ source }) => texts[source].name],
            ["neighbour", ({ target }) => texts[target].name],
            ["weight", (edge) => edge.weight],
          ],
        ),
      },
    ],
  };
}
