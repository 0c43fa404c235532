// Checks that the fields of a deserialized model are consistent, which its checksum does not show. For a malformed
// model these functions may throw instead of returning false.
import { parseFeatures, formatFeatures } from "../../features/blocks.ts";
import { isValidTokenization } from "../../features/stored/tokenization.ts";
import type { BlockSpec, StringTable, Vocabulary } from "../../features/types.ts";
import { getBlockWidths } from "../../features/tables/vocabulary.ts";
import { isValidSketchArray } from "../../features/works/sketches.ts";
import { sum } from "../../utils/lists.ts";
import type { ReferenceDocuments } from "../leakage.ts";
import { isModel, type Model } from "../model.ts";
import type { OpenSetCalibration } from "../open-set.ts";
import type { FittedPipeline } from "../pipeline.ts";
import { type ClassifierName, CLASSIFIERS } from "../registry.ts";
import { isValidFloatArray } from "../shared/validation.ts";

const isString = (value: unknown): boolean => typeof value === "string";

function isValidStringTable({ bytes, offsets }: StringTable): boolean {
  return (
    bytes instanceof Uint8Array &&
    offsets instanceof Uint32Array &&
    offsets[0] === 0 &&
    offsets.every((offset, index) => offset <= (offsets[index + 1] ?? bytes.length))
  );
}

function isValidVocabulary(vocabulary: Vocabulary): boolean {
  const specs = vocabulary.blocks.map(({ spec }) => spec);
  const stringifySpecs = (blockSpecs: BlockSpec[]): string =>
    JSON.stringify(blockSpecs.map((spec) => [spec.name, spec.kind, spec.n, spec.minWordLength, spec.size]));
  return (
    stringifySpecs(parseFeatures(formatFeatures(specs))) === stringifySpecs(specs) &&
    vocabulary.blocks.every((block) => isValidStringTable(block.featureNames)) &&
    (vocabulary.tokenization === null || isValidTokenization(vocabulary.tokenization))
  );
}

function isValidPipeline<Name extends ClassifierName>(pipeline: FittedPipeline<Name>): boolean {
  const { authors, vocabulary, chunkLength = 1 } = pipeline;
  const columnCount = sum(getBlockWidths(vocabulary));
  return (
    authors.length >= 2 &&
    authors.every(isString) &&
    Number.isInteger(chunkLength) &&
    chunkLength > 0 &&
    isValidVocabulary(vocabulary) &&
    (!vocabulary.weights || isValidFloatArray(vocabulary.weights, columnCount)) &&
    CLASSIFIERS[pipeline.classifier].isValidState(pipeline.state, columnCount, authors.length)
  );
}

function isValidReference({
  names,
  authors,
  works,
  groups,
  wordSketches,
  featureSketches,
}: ReferenceDocuments): boolean {
  return (
    [names, works, groups].every((strings) => strings.length === authors.length && strings.every(isString)) &&
    authors.every((author) => author === null || isString(author)) &&
    [wordSketches, featureSketches].every((sketches) => sketches === null || isValidSketchArray(sketches, names.length))
  );
}

function isValidOpenSet(
  { scoreScale, absentMatch, maxRatio, points }: OpenSetCalibration,
  authorCount: number,
): boolean {
  return (
    Object.values(scoreScale ?? {}).every((values) => isValidFloatArray(values as Float64Array, authorCount)) &&
    [absentMatch, ...points.flatMap((point) => Object.values(point))].every(Number.isFinite) &&
    maxRatio >= 1
  );
}

export function isValidModel(model: Model): boolean {
  const { baseline, works, documents, singleWorkAuthors, medianCoverages, heldOut, calibration, openSet } = model;
  return (
    isModel(model) &&
    isValidPipeline(model) &&
    (baseline === null || isValidPipeline(baseline)) &&
    works.every(([name]) => isString(name)) &&
    (documents === null || isValidReference(documents)) &&
    singleWorkAuthors.every(isString) &&
    Object.values(medianCoverages).every((coverage) => coverage >= 0) &&
    (openSet === null || isValidOpenSet(openSet, model.authors.length)) &&
    (heldOut === null || [heldOut.accuracy, ...heldOut.interval].every(Number.isFinite)) &&
    (calibration === null ||
      calibration.every(
        (point) =>
          point.inverseTemperature >= 0 && point.wordCount >= 0 && point.minErrorRate >= 0 && point.minErrorRate < 0.5,
      ))
  );
}
