export { CollocationStatistic, countPhrases, createPhraseFinder, getPhraseNgrams, scorePhrases } from "./phrases";
