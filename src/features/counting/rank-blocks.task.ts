import { defineTask } from "../../engine/task.ts";
import { type BlockGroup, rankBlockGroup, type Ranking } from "./rank.ts";

/** Each item is a group of blocks. */
export default defineTask("rank-blocks", async (groups: BlockGroup[], { workspace, items }) => {
  const entries: [blockIndex: number, ranking: Ranking][] = [];
  for await (const item of items) {
    const rankings = workspace.withScope(() => rankBlockGroup(workspace, groups[item]));
    groups[item].blocks.forEach(({ blockIndex }, index) => entries.push([blockIndex, rankings[index]]));
  }
  return entries;
});
