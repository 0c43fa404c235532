import type { Merge } from "../clustering/linkage.ts";

/** Quotes `name` if Newick requires it. Underscores are not quoted, as in the trees of stylo and ape. */
export function formatNewickLabel(name: string): string {
  const label = name.replace(/\p{Cc}/gu, " ");
  return /[\s()[\]':;,"]/.test(label) ? `'${label.replaceAll("'", "''")}'` : label;
}

/** Each branch length is the difference between the heights of the parent and the child. */
export function formatNewickMerges(names: readonly string[], merges: readonly Merge[]): string {
  const nodes = names.map((name) => ({ text: formatNewickLabel(name), height: 0 }));
  for (const { left, right, height } of merges) {
    const formatBranch = (node: number): string => `${nodes[node].text}:${height - nodes[node].height}`;
    nodes.push({ text: `(${formatBranch(left)},${formatBranch(right)})`, height });
  }
  return `${nodes.at(-1)!.text};\n`;
}
