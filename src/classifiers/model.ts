import { MAX_LISTED_NAMES } from "../corpus/validation.ts";
import { formatCount, formatList } from "../utils/format.ts";
import { MIN_HELD_OUT_WORKS, type TemperatureCalibration } from "./calibration.ts";
import type { Coverages } from "./coverage.ts";
import type { Reference } from "./leakage.ts";
import type { HeldOutAccuracy } from "./metrics.ts";
import type { OpenSetCalibration } from "./open-set.ts";
import type { FittedPipeline } from "./pipeline.ts";

/** Everything that `attribute` needs from the known texts. It is plain data, with its large arrays in shared memory. */
export type Model = FittedPipeline &
  Reference & {
    kind: "model";
    heldOut: HeldOutAccuracy | null;
    /** Null if too few works could be held out. */
    calibration: TemperatureCalibration | null;
    /** Null without `calibration`, for two authors, and for version 1 files. */
    openSet: OpenSetCalibration | null;
    singleWorkAuthors: string[];
    medianCoverages: Coverages;
    /** Cosine Delta, for the option `secondOpinion`. */
    baseline: FittedPipeline | null;
  };

export function isModel(input: unknown): input is Model {
  return (input as Model | null)?.kind === "model";
}

export function listModelWarnings({ calibration, heldOut, singleWorkAuthors, documents }: Model): string[] {
  const noun = documents?.groupColumn ? `${documents.groupColumn} group` : "work";
  if (!calibration) {
    return [
      `There is too little known text to calibrate, so there are no probabilities. Calibration needs ${MIN_HELD_OUT_WORKS} held-out ${noun}s, from at least two authors who each have two or more; here ${formatCount(heldOut?.works ?? 0, noun)} could be held out.`,
    ];
  }
  if (singleWorkAuthors.length === 0) return [];
  return [
    `Only one ${noun} is known by ${formatList(singleWorkAuthors, "and", MAX_LISTED_NAMES)}, so the held-out accuracy and the probabilities are estimated from the other authors.`,
  ];
}
