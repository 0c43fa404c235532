import { encodeCsv } from "../../formats/csv.ts";
import { formatNewickLabel } from "../../formats/newick.ts";
import { escapeControlCharacters } from "../../formats/terminal.ts";
import type { Table, View } from "../../formats/view.ts";
import { formatCount, formatPercent } from "../../utils/format.ts";
import { buildNetworkNodes, buildNodeTable } from "../shared/network-nodes.ts";
import type { ConsensusNode, ConsensusResult } from "./types.ts";

const MAX_DRAWN_LEAVES = 300;

function listChildren(tree: readonly ConsensusNode[]): number[][] {
  const children = tree.map((): number[] => []);
  tree.forEach(({ parent }, node) => parent !== null && children[parent].push(node));
  return children;
}

function formatNewick({ texts, tree }: ConsensusResult): string {
  const children = listChildren(tree);
  const subtrees = tree.map(() => "");
  for (let node = tree.length - 1; node >= 0; node--) {
    const { text, support } = tree[node];
    const label = support === null ? "" : Number(support.toFixed(4));
    subtrees[node] =
      text === null
        ? `(${children[node].map((child) => subtrees[child]).join(",")})${label}`
        : formatNewickLabel(texts[text].name);
  }
  return `${subtrees[0]};\n`;
}

function buildEdgeTable({ texts, edges }: ConsensusResult): Table {
  return {
    header: ["Source", "Target", "Weight", "Type"],
    rows: edges.map(({ source, target, weight }) => [texts[source].name, texts[target].name, weight, "undirected"]),
  };
}

function formatTree({ texts, tree }: ConsensusResult): string {
  const children = listChildren(tree);
  const indents = [""];
  const lines = tree.map(({ parent, text, support }, node) => {
    if (parent === null) return "┐";
    const isLast = children[parent].at(-1) === node;
    indents[node] = indents[parent] + (isLast ? "  " : "│ ");
    const label = text === null ? `┐ ${formatPercent(support!)}` : ` ${escapeControlCharacters(texts[text].name)}`;
    return `${indents[parent]}${isLast ? "└" : "├"}─${label}`;
  });
  return `${lines.join("\n")}\n\n`;
}

function formatSummary(result: ConsensusResult): string {
  const { texts, tree, grid, edges } = result;
  const splitCount = tree.length - texts.length - 1;
  return [
    texts.length <= MAX_DRAWN_LEAVES ? formatTree(result) : "",
    `The consensus of ${formatCount(grid.length, "tree")} keeps ${formatCount(splitCount, "split")}. `,
    `The network has ${formatCount(edges.length, "edge")}.\n`,
    "Use -o FILE.nwk for the tree, and -o FILE.gexf for the network in Gephi.\n",
  ].join("");
}

export default {
  toTable: buildEdgeTable,
  toSummary: formatSummary,
  toNetwork: ({ texts, edges }) => ({ isDirected: false, nodes: buildNetworkNodes(texts), edges }),
  formats: {
    newick: { extensions: ["nwk", "newick", "tre"], encode: (result) => [formatNewick(result)] },
    edges: { extensions: [], encode: (result) => encodeCsv(buildEdgeTable(result)) },
    nodes: { extensions: [], encode: (result) => encodeCsv(buildNodeTable(result.texts)) },
  },
} satisfies View<ConsensusResult>;
