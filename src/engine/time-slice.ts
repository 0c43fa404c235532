// Cooperative scheduling for work on the calling thread, whose event loop must keep running.
import { yieldToEventLoop } from "#platform";

const TIME_SLICE_MS = 4;

/** The period for which work may block the event loop. */
export class TimeSlice {
  #deadline = Date.now() + TIME_SLICE_MS;

  get isExpired(): boolean {
    return Date.now() >= this.#deadline;
  }

  /** Lets the event loop run, and starts the next slice. */
  async yieldThread(): Promise<void> {
    await yieldToEventLoop();
    this.#deadline = Date.now() + TIME_SLICE_MS;
  }
}

/** Work that can pause at each `yield`. */
export type Steps<Result = void> = Generator<void, Result>;

/** Runs all steps without a pause. */
export function runSync<Result>(steps: Steps<Result>): Result {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

/** Lets the event loop run between steps, and rejects if the job's signal aborts. */
export async function runTimeSliced<Result>(
  job: { callbacks: { signal?: AbortSignal | undefined } },
  steps: Steps<Result>,
): Promise<Result> {
  for (const timeSlice = new TimeSlice(); ; await timeSlice.yieldThread()) {
    job.callbacks.signal?.throwIfAborted();
    while (!timeSlice.isExpired) {
      const step = steps.next();
      if (step.done) return step.value;
    }
  }
}
