export {
  compareSketches,
  createCopySearch,
  SEARCH_PASS_COUNT,
  getCopyGroups,
  hashTexts,
  prepareHashing,
  sortForPass,
} from "./copies";
export {
  addCountsToSketch,
  addLastRowToSketch,
  addTokensToSketch,
  clearSketches,
  createSketcher,
  excludeSketchFeatures,
  finishSketch,
  getSketches,
  SKETCH_BUCKET_COUNT,
  SKETCH_LENGTH,
} from "./sketch";
