import { statPath } from "#platform";
import { defineTask } from "../../engine/task.ts";

export const FILES_PER_ITEM = 256;

interface StatInput {
  /** Joined by NUL, since one string is cloned much faster than many. */
  joinedPaths: string;
  sizes: Float64Array;
}

/** Writes the size of each file to `sizes`, or -1 on an error. */
export default defineTask<StatInput, void>("stat-files", async ({ joinedPaths, sizes }, { items }) => {
  const paths = joinedPaths.split("\0");
  for await (const item of items) {
    for (let index = item * FILES_PER_ITEM; index < Math.min((item + 1) * FILES_PER_ITEM, sizes.length); index++) {
      try {
        sizes[index] = statPath(paths[index]).size;
      } catch {
        sizes[index] = -1;
      }
    }
  }
});
