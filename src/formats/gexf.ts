// A network in GEXF, the format of Gephi.
import { MultiGraph } from "graphology";
import { write } from "graphology-gexf";
import type { Chunks, Network } from "./view.ts";
import { replaceInvalidXmlCharacters } from "./xml.ts";

/** A node's id is its index, since names need not be unique. Empty attributes are omitted. */
export function encodeGexf({ isDirected, nodes, edges }: Network): Chunks {
  const graph = new MultiGraph({ type: isDirected ? "directed" : "undirected" });
  for (const index of nodes.keys()) graph.addNode(index);
  for (const [index, { source, target }] of edges.entries()) graph.addEdgeWithKey(index, source, target);
  const xml = write(graph, {
    // The writer modifies these objects.
    formatNode: (key) => ({ ...nodes[Number(key)] }),
    formatEdge: (key) => ({ ...edges[Number(key)] }),
  });
  return [replaceInvalidXmlCharacters(xml), "\n"];
}
