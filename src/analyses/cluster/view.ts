import { formatDendrogramLines } from "../../formats/dendrogram.ts";
import { formatNewickLabel, formatNewickMerges } from "../../formats/newick.ts";
import { alignColumns, escapeControlCharacters } from "../../formats/terminal.ts";
import type { View } from "../../formats/view.ts";
import { formatCount, formatInteger, formatList } from "../../utils/format.ts";
import { groupBy } from "../../utils/lists.ts";
import type { ClusterResult } from "./types.ts";

/** A larger dendrogram would scroll off the terminal, so its clusters are listed instead. */
const MAX_DRAWN_LEAVES = 200;
const MAX_LISTED_MEMBERS = 6;

const CHOICE_DESCRIPTIONS = { option: "", authors: ", one per author", silhouette: ", chosen by silhouette" };

function formatDendrogram({ texts, merges, order }: ClusterResult, width: number): Promise<string> {
  const nameWidth = Math.max(...texts.map(({ name }) => escapeControlCharacters(name).length));
  const treeLines = formatDendrogramLines(merges!, order, Math.min(70, Math.max(16, width - nameWidth - 12)));
  return alignColumns(
    ["cluster", "text", `0 to ${merges!.at(-1)!.height.toPrecision(3)}`],
    order.map((text, row) => [texts[text].cluster, texts[text].name, treeLines[row]]),
  );
}

function formatClusterList({ texts, order, medoids, k }: ClusterResult): string {
  const namesByCluster = Array.from({ length: k }, (): string[] => []);
  for (const text of order) {
    const { cluster, name } = texts[text];
    if (medoids?.[cluster - 1] === text)
      namesByCluster[cluster - 1].unshift(`${escapeControlCharacters(name)} (medoid)`);
    else namesByCluster[cluster - 1].push(escapeControlCharacters(name));
  }
  const maxNameCount = texts.length > MAX_DRAWN_LEAVES ? MAX_LISTED_MEMBERS : Infinity;
  const formatLine = (names: string[], index: number): string =>
    `${String(index + 1).padStart(String(k).length)}  ${formatList(names, "and", maxNameCount)}\n`;
  return namesByCluster.map(formatLine).join("");
}

/** PAM has no merges, so each of its clusters is one internal node, without branch lengths. */
function formatNewick({ texts, merges, order }: ClusterResult): string {
  const names = texts.map(({ name }) => name);
  if (merges) return formatNewickMerges(names, merges);
  const formatCluster = (members: number[]): string => {
    const labels = members.map((text) => formatNewickLabel(names[text])).join(",");
    return members.length > 1 ? `(${labels})` : labels;
  };
  const clusters = groupBy(order, (text) => texts[text].cluster);
  return `(${clusters.map(formatCluster).join(",")});\n`;
}

export default {
  toTable: ({ texts, medoids }) => ({
    header: ["text", "author", "cluster", "silhouette", ...(medoids ? ["medoid"] : [])],
    rows: texts.map(({ name, author, cluster, silhouette }) => [
      name,
      author,
      cluster,
      silhouette,
      ...(medoids ? [texts[medoids[cluster - 1]].name] : []),
    ]),
  }),
  async toSummary(result, width) {
    const { texts, merges, method, measure, mfw, k, chosenBy, silhouette, ari } = result;
    const body =
      merges && texts.length <= MAX_DRAWN_LEAVES ? await formatDendrogram(result, width) : formatClusterList(result);
    const mfwText = mfw === null ? "" : `, ${formatInteger(mfw)} MFW`;
    const ariText = ari === null ? "" : ` Adjusted Rand index against the authors ${ari.toFixed(3)}.`;
    return (
      `\n${body}\n${formatCount(k, "cluster")}${CHOICE_DESCRIPTIONS[chosenBy]} (${method}, ${escapeControlCharacters(measure)}${mfwText}).\n` +
      `Mean silhouette ${silhouette.toFixed(3)}.${ariText}\n`
    );
  },
  formats: { newick: { extensions: ["nwk", "newick", "tre"], encode: (result) => [formatNewick(result)] } },
} satisfies View<ClusterResult>;
