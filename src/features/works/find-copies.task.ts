import { SEARCH_PASS_COUNT, SKETCH_LENGTH } from "../../engine/generated/kernels.ts";
import type { Job } from "../../engine/job.ts";
import { defineTask } from "../../engine/task.ts";

/** Up to this many texts, the sketches of every pair are compared. Above it, only those with similar hashes are. */
const MAX_UNHASHED_COUNT = 150;
/** Up to this many texts, one pass compares the hashes of every pair. */
const MAX_EXHAUSTIVE_COUNT = 2000;
/** In each pass over more texts, a text is compared with this many others. */
const WINDOW_LENGTH = 32;
/** More versions of a text of under FORMULA_LENGTH words are distinct texts that follow a formula, such as charters. */
const MAX_VERSION_COUNT = 5;
const FORMULA_LENGTH = 2000;
/** V8 switches to the optimized code of a kernel only between calls. */
const HASH_BATCH_SIZE = 128;
const MS_PER_TEXT = 0.005;

const findCopiesTask = defineTask("find-copies", async (sketches: Uint32Array, { workspace }) => {
  const { kernels } = workspace;
  const textCount = sketches.length / SKETCH_LENGTH;
  const search = kernels.createCopySearch(workspace.copyIn(sketches), textCount);
  const [passCount, windowLength] =
    textCount <= MAX_EXHAUSTIVE_COUNT ? [1, textCount] : [SEARCH_PASS_COUNT, WINDOW_LENGTH];
  const isHashed = textCount > MAX_UNHASHED_COUNT;
  if (isHashed) kernels.prepareHashing(search);
  for (let start = 0; isHashed && start < textCount; start += HASH_BATCH_SIZE)
    kernels.hashTexts(search, start, Math.min(start + HASH_BATCH_SIZE, textCount));
  for (let pass = 0; pass < passCount; pass++) {
    if (isHashed) kernels.sortForPass(search, pass);
    kernels.compareSketches(search, windowLength);
  }
  return workspace.copyOut(Uint32Array, kernels.getCopyGroups(search, MAX_VERSION_COUNT, FORMULA_LENGTH), textCount);
});

export default findCopiesTask;

/** Returns, for each of `sketches`, the index of the first that is the same text or a near-copy of it. */
export async function findCopies(sketches: Uint32Array, job: Job): Promise<Uint32Array> {
  const plan = { itemCount: 1, estimatedMs: (MS_PER_TEXT * sketches.length) / SKETCH_LENGTH };
  const [copyIds] = await job.engine.run(findCopiesTask, sketches, { ...plan, signal: job.callbacks.signal });
  return copyIds;
}
