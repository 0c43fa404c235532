import type { Job } from "../../../engine/job.ts";

/** Returns a job that emits each distinct notice once. */
export function withDistinctNotices(job: Job): Job {
  const notices = new Set<string>();
  return job.withCallbacks({ onNotice: (notice) => notices.size < notices.add(notice).size && job.emitNotice(notice) });
}
