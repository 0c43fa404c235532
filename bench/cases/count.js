// Counting on large corpora, other scripts and other feature types.
import { isClose, parseCsvBody, readCountRows } from "../harness/answers.js";
import { ensureCorpus, readTexts, removeByteOrderMark, SEGMENT_LENGTHS } from "../harness/inputs.js";
import { computeSum } from "../harness/statistics.js";

const FIRST_HAN_CODE_POINT = 0x4e00;
/** Maps A–Z and a–z to consecutive Cyrillic letters of the same case. */
const CYRILLIC_OFFSET = 0x3cf;

/** Returns `[word, count]` for each feature column in the CSV of `burrows count`. */
function readWordTotals(run) {
  const words = run.stdout.slice(0, run.stdout.indexOf("\n")).split(",").slice(3);
  const rows = readCountRows(run);
  return words.map((word, i) => [word, String(computeSum(rows.map((row) => row[i + 1])))]);
}

/** Counts `copyCount` copies of `corpus`. baseline.py takes the same arguments as the command. */
function defineReplicatedCount(name, corpus, copyCount, target) {
  const directory = `$SCRATCH/${corpus}-${copyCount}-copies`;
  const args = `count ${directory}`;
  const suffixes = "abcdefghijklmnopqrstuvwxyz".slice(0, copyCount).split("");
  const generateCopies = (texts) =>
    texts.flatMap(({ name, text }) => suffixes.map((suffix) => [`${name}${suffix}.txt`, text]));
  const matches = (totals, { stdout }) => isClose(totals, parseCsvBody(stdout));
  return {
    name,
    prepare: (context) => ensureCorpus(context, directory, () => generateCopies(readTexts(context, corpus))),
    args,
    readAnswer: readWordTotals,
    peer: { program: "baseline.py", isExternal: true, args, matches, target },
  };
}

function hashWord(word) {
  let hash = 0;
  for (let i = 0; i < word.length; i++) hash = Math.imul(hash ^ word.charCodeAt(i), 0x9e3779b1) >>> 4;
  return hash;
}

/** A word of up to four letters becomes one Han character, and a longer word two. */
function convertToHan(word) {
  const hash = hashWord(word.toLowerCase());
  const offsets = word.length > 4 ? [hash % 3000, (hash >>> 12) % 6000] : [hash % 3000];
  return String.fromCharCode(...offsets.map((offset) => FIRST_HAN_CODE_POINT + offset));
}

const mapTexts = (novels, convertText) => novels.map(({ name, text }) => [`${name}.txt`, convertText(text)]);

/** Each function generates the files of a synthetic corpus from the English novels. */
const CORPUS_GENERATORS = {
  cyrillic: (novels) =>
    mapTexts(novels, (text) =>
      text.replace(/[a-z]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) + CYRILLIC_OFFSET)),
    ),
  chinese: (novels) =>
    mapTexts(novels, (text) =>
      text
        .replace(/[a-z]+ ?/gi, (word) => convertToHan(word.trim()))
        .replace(/, ?/g, "，")
        .replace(/\. ?/g, "。"),
    ),
  // Concatenates every three words, so that most tokens are distinct.
  "many-types": (novels) => mapTexts(novels, (text) => text.replace(/([a-z]+) ([a-z]+) ([a-z]+)/g, "$1$2$3")),
  *"short-texts"(novels) {
    const textCount = 100_000;
    const corpusText = novels.map(({ text }) => text).join("\n");
    const length = Math.floor(corpusText.length / textCount);
    for (let i = 0; i < textCount; i++)
      yield [`a${i % 1000}_${i}.txt`, `a ${corpusText.slice(i * length, (i + 1) * length)}`];
  },
  *"one-text"(novels) {
    const corpusBytes = Buffer.from(novels.map(({ text }) => removeByteOrderMark(text)).join("\n"));
    for (let byteCount = 0; byteCount < 1e9; byteCount += corpusBytes.length) yield ["all.txt", corpusBytes];
  },
};

function defineCount(name, corpus, { features = "words", peerFeatures = features, mfw = 5000 } = {}) {
  const generateFiles = CORPUS_GENERATORS[corpus];
  const directory = `${generateFiles ? "$SCRATCH" : "$CORPORA"}/${corpus}`;
  return {
    name,
    prepare: (context) =>
      generateFiles && ensureCorpus(context, directory, () => generateFiles(readTexts(context, "english"))),
    args: `count ${directory} --features ${features} --mfw ${mfw}`,
    readAnswer: readCountRows,
    peer: {
      program: "count.py",
      args: `${directory} ${peerFeatures} ${mfw}`,
      matches: (rows, { stdout }) => String(rows) === String(parseCsvBody(stdout)),
    },
  };
}

export default [
  { job: "F", ...defineReplicatedCount("630 MB", "english", 10, "10×, under 400 MB") },
  { job: "P", ...defineReplicatedCount("210 MB of Russian", "russian-sample", 16, "8×") },
  defineCount("Federalist", "federalist/known"),
  defineCount("German novels", "german"),
  defineCount("English novels, bigrams", "english", { features: "words:2" }),
  defineCount("English excerpts, character 4-grams", "english-short/train", { features: "chars:4" }),
  defineCount("English novels, character 4-grams", "english", { features: "chars:4" }),
  defineCount("Cyrillic text", "cyrillic"),
  defineCount("Chinese text", "chinese", { peerFeatures: "han" }),
  defineCount("millions of distinct words", "many-types"),
  defineCount("100,000 short texts", "short-texts", { mfw: 100 }),
  defineCount("one text of 1 GB", "one-text"),
  ...["2,000", "20,000"].map((textCount) => ({
    name: `scaling, ${textCount} texts`,
    args: `count $CORPORA/english --segment ${SEGMENT_LENGTHS[textCount]} --mfw 1000`,
  })),
];
