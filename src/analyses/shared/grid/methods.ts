import type { Job } from "../../../engine/job.ts";
import { iterateMethods, type MethodChoice, type MethodLists } from "../../../measures/axes.ts";
import { describeConflict } from "../../../measures/method.ts";

/** Like `iterateMethods`, but skips each pair of a measure and a transform that conflict, with a notice. */
export function* iterateValidMethods(lists: MethodLists, job: Job): Generator<MethodChoice> {
  const conflicts = new Set<string>();
  for (const method of iterateMethods(lists)) {
    const conflict = describeConflict({ ...method, define: lists.define });
    if (!conflict) yield method;
    else if (conflicts.size < conflicts.add(conflict).size) job.emitNotice(`${conflict} That combination is skipped.`);
  }
}
