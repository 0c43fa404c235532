export {
  clearConcordance,
  createConcordancer,
  finishConcordanceText,
  getConcordanceHits,
  getConcordanceLines,
  searchCharacters,
  searchWords,
} from "./concordancer";
