// The keys below are the format of a fitted pipeline in the model file: never rename them. Every field is mapped explicitly.
import {
  deserializeTokenization,
  serializeTokenization,
  type StoredTokenization,
} from "../../features/stored/tokenization.ts";
import type { BlockSpec, Vocabulary } from "../../features/types.ts";
import { parametersType } from "../../measures/axes.ts";
import { definitionsType } from "../../measures/definitions.ts";
import { type Method, parseMethod } from "../../measures/method.ts";
import { validateValue } from "../../options/values.ts";
import { UsageError } from "../../utils/errors.ts";
import type { KnnState } from "../knn/classifier.ts";
import type { NearestState } from "../nearest/distances.task.ts";
import type { FittedPipeline, PipelineFields } from "../pipeline.ts";
import type { RidgeBlock, RidgeState } from "../ridge/state.ts";

interface StoredVocabulary {
  tokenising: StoredTokenization | null;
  blocks: {
    spec: {
      name: string;
      kind: "words" | "chars" | "shapes" | "collocations" | "surface";
      n: number;
      shortestWord?: number;
      size?: number;
    };
    spellings: { bytes: Uint8Array; offsets: Uint32Array };
  }[];
  weights?: Float64Array;
}

interface StoredRidgeState {
  blocks: { from: number; to: number; length: number }[];
  scales: Float64Array;
  centre: Float64Array;
  weights: Float64Array;
  offsets: Float64Array;
  intercepts: Float64Array;
}

interface StoredNearestState {
  rows: { width: number; starts: Uint32Array; columns: Uint32Array; values: Float64Array };
  centroids: boolean;
  authors: Uint32Array;
  authorCount: number;
  method: {
    measure: string;
    transform: string;
    norm: string;
    scaling?: string;
    parameter?: Record<string, number>;
    /** In the format of a JSON file of the option `define`. */
    define?: unknown;
  };
}

interface StoredKnnState extends StoredNearestState {
  voting: { k: number; weighting: string; decay: string; bins: number };
}

/** Since version 2. The stored keys are those of `LinearState`. */
interface StoredLinearState {
  center: Float64Array;
  weights: Float64Array;
  intercepts: Float64Array;
}

export type StoredPipeline = { authors: string[]; vocabulary: StoredVocabulary; pieces?: number } & (
  | { classifier: "ridge"; state: StoredRidgeState }
  | { classifier: "delta" | "centroid"; state: StoredNearestState }
  | { classifier: "knn"; state: StoredKnnState }
  | { classifier: "svm" | "nsc"; state: StoredLinearState }
);

/** Keeps a field that the file omits out of the loaded model too. */
function omitUndefined<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}

function serializeVocabulary(vocabulary: Vocabulary): StoredVocabulary {
  return {
    tokenising: vocabulary.tokenization && serializeTokenization(vocabulary.tokenization),
    blocks: vocabulary.blocks.map(({ spec, featureNames }) => ({
      spec: { name: spec.name, kind: spec.kind, n: spec.n, shortestWord: spec.minWordLength, size: spec.size },
      spellings: { bytes: featureNames.bytes, offsets: featureNames.offsets },
    })),
    weights: vocabulary.weights,
  };
}

function deserializeVocabulary(stored: StoredVocabulary): Vocabulary {
  return omitUndefined<Vocabulary>({
    tokenization: stored.tokenising && omitUndefined(deserializeTokenization(stored.tokenising)),
    blocks: stored.blocks.map((block): Vocabulary["blocks"][number] => ({
      spec: omitUndefined<BlockSpec>({
        name: block.spec.name,
        kind: block.spec.kind,
        n: block.spec.n,
        minWordLength: block.spec.shortestWord,
        size: block.spec.size,
      }),
      featureNames: { bytes: block.spellings.bytes, offsets: block.spellings.offsets },
    })),
    weights: stored.weights,
  });
}

function serializeRidgeState(state: RidgeState): StoredRidgeState {
  return {
    blocks: state.blocks.map((block) => ({ from: block.startColumn, to: block.endColumn, length: block.norm })),
    scales: state.scales,
    centre: state.center,
    weights: state.weights,
    offsets: state.centerScores,
    intercepts: state.intercepts,
  };
}

function deserializeRidgeState(stored: StoredRidgeState): RidgeState {
  return {
    blocks: stored.blocks.map((block): RidgeBlock => ({
      startColumn: block.from,
      endColumn: block.to,
      norm: block.length,
    })),
    scales: stored.scales,
    center: stored.centre,
    weights: stored.weights,
    centerScores: stored.offsets,
    intercepts: stored.intercepts,
  };
}

function serializeNearestState(state: NearestState): StoredNearestState {
  const { rows, method } = state;
  if (parseMethod(method).runsUserCode)
    throw new UsageError("A model file cannot contain the JavaScript functions of `define`. Write them as formulas.");
  return {
    rows: { width: rows.width, starts: rows.starts, columns: rows.columns, values: rows.values },
    centroids: state.hasCentroids,
    authors: state.authorIds,
    authorCount: state.authorCount,
    method: {
      measure: method.measure,
      transform: method.transform,
      norm: method.norm,
      scaling: method.scaling,
      parameter: method.parameter,
      define: method.define,
    },
  };
}

function deserializeNearestState(stored: StoredNearestState): NearestState {
  const { rows, method } = stored;
  return {
    rows: { width: rows.width, starts: rows.starts, columns: rows.columns, values: rows.values },
    hasCentroids: stored.centroids,
    authorIds: stored.authors,
    authorCount: stored.authorCount,
    method: omitUndefined<Method>({
      measure: method.measure,
      transform: method.transform,
      norm: method.norm,
      scaling: method.scaling,
      parameter: method.parameter && validateValue(parametersType, method.parameter),
      // The schema accepts only data, so a file cannot name a module.
      define: method.define === undefined ? undefined : validateValue(definitionsType, method.define),
    }),
  };
}

function serializeKnnState(state: KnnState): StoredKnnState {
  const { k, weighting, decay, bins } = state.voting;
  return { ...serializeNearestState(state), voting: { k, weighting, decay, bins } };
}

function deserializeKnnState(stored: StoredKnnState): KnnState {
  const { k, weighting, decay, bins } = stored.voting;
  return { ...deserializeNearestState(stored), voting: { k, weighting, decay, bins } };
}

export function serializePipeline(pipeline: FittedPipeline): StoredPipeline {
  const commonFields = {
    authors: pipeline.authors,
    vocabulary: serializeVocabulary(pipeline.vocabulary),
    pieces: pipeline.chunkLength,
  };
  switch (pipeline.classifier) {
    case "ridge":
      return { classifier: "ridge", ...commonFields, state: serializeRidgeState(pipeline.state) };
    case "delta":
    case "centroid":
      return {
        classifier: pipeline.classifier,
        ...commonFields,
        state: serializeNearestState(pipeline.state),
      };
    case "knn":
      return { classifier: "knn", ...commonFields, state: serializeKnnState(pipeline.state) };
    case "svm":
    case "nsc":
      return { classifier: pipeline.classifier, ...commonFields, state: pipeline.state };
  }
}

export function deserializePipeline(stored: StoredPipeline): FittedPipeline {
  const commonFields = omitUndefined<PipelineFields>({
    authors: stored.authors,
    vocabulary: deserializeVocabulary(stored.vocabulary),
    chunkLength: stored.pieces,
  });
  switch (stored.classifier) {
    case "ridge":
      return { classifier: "ridge", ...commonFields, state: deserializeRidgeState(stored.state) };
    case "delta":
    case "centroid":
      return { classifier: stored.classifier, ...commonFields, state: deserializeNearestState(stored.state) };
    case "knn":
      return { classifier: "knn", ...commonFields, state: deserializeKnnState(stored.state) };
    case "svm":
    case "nsc":
      return { classifier: stored.classifier, ...commonFields, state: stored.state };
  }
}
