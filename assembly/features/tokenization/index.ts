export { BrokenWordFlag, detectBrokenWords } from "./broken-words";
export { createCharacterReader, readCharacters } from "./characters";
export { composeText, createTextComposer } from "./composer";
export {
  createLexicon,
  findStringIds,
  getLexiconSize,
  getLexiconStrings,
  internFrequentStrings,
  internStrings,
} from "./lexicon";
export { TokenizerMode } from "./modes";
export { NormalizeFlag } from "./normalizer";
export { createPassage, findTokenBoundary, getPassageEnd, loadPretokenizedPassage, scanPassage } from "./passage";
export { copyTextSlice, createScanner, findSliceLength, scanText } from "./scanner";
export { createShapeReader, readShapes } from "./shapes";
export { createSplitter, getSplitterLexicon, getSplitterTokens, KeepFlag, setReplacements } from "./splitter";
export { getStringTableBytes, getStringTableOffsets, wrapStringTable } from "./string-table";
export { createTypographyFolder, foldTypography, getFoldedText } from "./typography";
