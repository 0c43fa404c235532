import type { Cell, Network, View } from "../../formats/view.ts";
import { buildNetworkNodes } from "../shared/network-nodes.ts";
import type { NeighborsResult } from "./types.ts";

function* generateRows({ texts, neighbours, distances }: NeighborsResult): Iterable<Cell[]> {
  for (const [text, { name, author }] of texts.entries())
    for (const [index, neighbor] of neighbours[text].entries())
      yield [name, author, index + 1, texts[neighbor].name, texts[neighbor].author, distances[text][index]];
}

/** Gephi draws a heavier edge as a closer link, so the weight is the reverse rank: k for the nearest of k neighbors. */
function buildNetwork({ texts, neighbours, distances }: NeighborsResult): Network {
  const edges = texts.flatMap((_, source) =>
    Array.from(neighbours[source], (target, index) => ({
      source,
      target,
      weight: neighbours[source].length - index,
      attributes: { distance: distances[source][index] },
    })),
  );
  return { isDirected: true, nodes: buildNetworkNodes(texts), edges };
}

export default {
  toNetwork: buildNetwork,
  toTable: (result) => ({
    header: ["text", "author", "rank", "neighbour", "neighbour_author", "distance"],
    rows: generateRows(result),
  }),
} satisfies View<NeighborsResult>;
