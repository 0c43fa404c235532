// The keys below are the format of the model file: never rename them. Version 2 adds keys to those of version 1.
// Every field is mapped explicitly, so that no change to an in-memory type can change a file.
import type { CalibrationPoint, TemperatureCalibration } from "../calibration.ts";
import type { HeldOutAccuracy } from "../metrics.ts";
import type { Model } from "../model.ts";
import type { OpenSetCalibration } from "../open-set.ts";
import { deserializePipeline, serializePipeline, type StoredPipeline } from "./stored-pipeline.ts";

interface StoredHeldOutAccuracy {
  total: number;
  correct: number;
  accuracy: number;
  interval: [low: number, high: number];
  works: number;
  words: number | null;
  groupBy?: string | undefined;
}

type StoredCalibration = { words: number; sharpness: number; minErrorRate?: number | undefined }[];

interface StoredOpenSet {
  scoreScale: { baselines: Float64Array; targets: Float64Array } | null;
  absentMatch: number;
  maxRatio: number;
  points: { wordCount: number; slope: number; intercept: number }[];
}

interface StoredDocuments {
  names: string[];
  authors: (string | null)[];
  works: string[];
  groups: string[];
  groupColumn: string | null;
  hasInferredWorks: boolean;
  wordSketches: Uint32Array | null;
  featureSketches: Uint32Array | null;
}

export type StoredModel = StoredPipeline & {
  kind: "model";
  works: [name: string, wordCount: number | null][];
  heldOut: StoredHeldOutAccuracy | null;
  calibration: StoredCalibration | null;
  loneAuthors: string[];
  commonShare: number;
  secondOpinion: StoredPipeline | null;
  // Since version 2.
  documents?: StoredDocuments | undefined;
  openSet?: StoredOpenSet | undefined;
  punctuationCoverage?: number | undefined;
  commasCoverage?: number | undefined;
  capitalsCoverage?: number | undefined;
};

function serializeHeldOut({
  total,
  correct,
  accuracy,
  interval,
  works,
  words,
  groupBy,
}: HeldOutAccuracy): StoredHeldOutAccuracy {
  return { total, correct, accuracy, interval, works, words, groupBy };
}

function deserializeHeldOut(stored: StoredHeldOutAccuracy): HeldOutAccuracy {
  const { total, correct, accuracy, interval, works, words, groupBy } = stored;
  return { total, correct, accuracy, interval, works, words, ...(groupBy && { groupBy }) };
}

function serializeCalibration(calibration: TemperatureCalibration): StoredCalibration {
  return calibration.map((point) => ({
    words: point.wordCount,
    sharpness: point.inverseTemperature,
    minErrorRate: point.minErrorRate || undefined,
  }));
}

function deserializeCalibration(stored: StoredCalibration): TemperatureCalibration {
  const [passagePoint, workPoint] = stored.map((point): CalibrationPoint => ({
    wordCount: point.words,
    inverseTemperature: point.sharpness,
    minErrorRate: point.minErrorRate ?? 0,
  }));
  return [passagePoint, workPoint];
}

/** The stored keys are those of `ReferenceDocuments`, so this copies in either direction. */
function copyDocuments(documents: StoredDocuments): StoredDocuments {
  const { names, authors, works, groups, groupColumn, hasInferredWorks, wordSketches, featureSketches } = documents;
  return { names, authors, works, groups, groupColumn, hasInferredWorks, wordSketches, featureSketches };
}

/** The stored keys are those of `OpenSetCalibration`, so this copies in either direction. */
function copyOpenSet({ scoreScale, absentMatch, maxRatio, points }: StoredOpenSet): OpenSetCalibration {
  const [passagePoint, workPoint] = points.map(({ wordCount, slope, intercept }) => ({ wordCount, slope, intercept }));
  return {
    scoreScale: scoreScale && { baselines: scoreScale.baselines, targets: scoreScale.targets },
    absentMatch,
    maxRatio,
    points: [passagePoint, workPoint],
  };
}

export function serializeModel(model: Model): StoredModel {
  return {
    kind: "model",
    ...serializePipeline(model),
    works: model.works.map(([name, wordCount]) => [name, wordCount]),
    heldOut: model.heldOut && serializeHeldOut(model.heldOut),
    calibration: model.calibration && serializeCalibration(model.calibration),
    loneAuthors: model.singleWorkAuthors,
    commonShare: model.medianCoverages.frequent,
    secondOpinion: model.baseline && serializePipeline(model.baseline),
    documents: model.documents ? copyDocuments(model.documents) : undefined,
    openSet: model.openSet ? copyOpenSet(model.openSet) : undefined,
    punctuationCoverage: model.medianCoverages.punctuation || undefined,
    commasCoverage: model.medianCoverages.commas || undefined,
    capitalsCoverage: model.medianCoverages.capitals || undefined,
  };
}

/** Does not validate. It may throw a TypeError if `stored` is malformed. */
export function deserializeModel(stored: StoredModel): Model {
  return {
    kind: stored.kind,
    ...deserializePipeline(stored),
    works: stored.works.map(([name, wordCount]) => [name, wordCount]),
    documents: stored.documents ? copyDocuments(stored.documents) : null,
    heldOut: stored.heldOut && deserializeHeldOut(stored.heldOut),
    calibration: stored.calibration && deserializeCalibration(stored.calibration),
    singleWorkAuthors: stored.loneAuthors,
    openSet: stored.openSet ? copyOpenSet(stored.openSet) : null,
    medianCoverages: {
      frequent: stored.commonShare,
      punctuation: stored.punctuationCoverage ?? 0,
      commas: stored.commasCoverage ?? 0,
      capitals: stored.capitalsCoverage ?? 0,
    },
    baseline: stored.secondOpinion === null ? null : deserializePipeline(stored.secondOpinion),
  };
}
