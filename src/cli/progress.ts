import type { SingleBar } from "cli-progress";
import type { Progress } from "../engine/job.ts";

/** A job that finishes within this time shows no bar. */
const PROGRESS_DELAY_MS = 500;
/** A stage that is estimated to take at least this long shows its bar immediately. */
const LONG_STAGE_MS = 2000;

/** Whether a job that started at `startTime` shows the progress of a stage of `estimatedMs`. */
export function shouldShowProgress(startTime: number, estimatedMs = 0): boolean {
  return Date.now() >= startTime + PROGRESS_DELAY_MS || estimatedMs >= LONG_STAGE_MS;
}

/** A progress bar on standard error, which is erased when its stage ends. */
export class ProgressBar {
  readonly #startTime = Date.now();
  /** Imported when the first bar is due, since most jobs finish before that. */
  #library: typeof import("cli-progress") | undefined;
  #bar: SingleBar | undefined;
  #stage = "";
  /** What the bar should show, or `undefined` if there should be no bar. */
  #progress: Progress | undefined;

  update(progress: Progress): void {
    const { stage, done, total, estimatedMs } = progress;
    if (stage !== this.#stage || done === total) this.clear();
    this.#stage = stage;
    if (done === total || !shouldShowProgress(this.#startTime, estimatedMs)) return;
    this.#progress = progress;
    if (this.#library) return this.#renderBar();
    void import("cli-progress").then((library) => {
      this.#library = library;
      this.#renderBar();
    });
  }

  clear(): void {
    this.#bar?.stop();
    this.#bar = this.#progress = undefined;
  }

  #renderBar(): void {
    if (!this.#progress) return;
    const { stage, done, total } = this.#progress;
    if (!this.#bar) {
      const { SingleBar, Presets } = this.#library!;
      const barsize = Math.max(5, Math.min(40, (process.stderr.columns || 80) - stage.length - 8));
      const format = `${stage} {bar} {percentage}%`;
      this.#bar = new SingleBar({ format, barsize, clearOnComplete: true, linewrap: true }, Presets.shades_classic);
      this.#bar.start(total, done);
    }
    this.#bar.update(done);
  }
}
