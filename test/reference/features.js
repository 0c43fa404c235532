// Naive implementations of the definitions in docs/features.md.
import { foldTypography } from "./typography.js";

const HAN_OR_KANA = String.raw`[[\p{L}\p{Nl}]&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]]`;
const UNSPACED_LETTER = String.raw`[\p{L}&&[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]]`;
const REPLACEMENTS = { ﬀ: "ff", ﬁ: "fi", ﬂ: "fl", ﬃ: "ffi", ﬄ: "ffl", ﬅ: "st", ﬆ: "st", ſ: "s", "’": "'", ʼ: "'" };
const segmenter = new Intl.Segmenter("en", { granularity: "word" });

function cleanText(text, isLegacy) {
  const expandForm = (form) => form.normalize("NFKC").trimStart();
  const expandedText = isLegacy ? text : text.replace(/[\ufb13-\ufdff\ufe70-\ufefc]/g, expandForm).replaceAll("ـ", "");
  return expandedText
    .normalize("NFC")
    .replace(/[\u00ad\u2060\ufeff]/g, "")
    .replace(/[ﬀ-ﬆſ’ʼ]/g, (character) => REPLACEMENTS[character]);
}

function removeMarks(text) {
  return text
    .replace(/[[[\0-\u06ff\u1e00-\u1fff]&&\p{L}]--[ЙйЎў]]/gv, (letter) => letter.normalize("NFD")[0])
    .replace(/[[\0-\u077f\u0870-\u08ff[\u{1ab0}-\u{1aff}][\u{1dc0}-\u{1dff}]]&&\p{M}]/gv, "");
}

/** Applies `normalize` and case folding. */
function spellText(text, { keepCase, normalize = [], tokenizer }) {
  if (normalize.includes("turkish") && !keepCase) text = text.replaceAll("I", "ı");
  if (normalize.includes("marks")) text = removeMarks(text);
  if (normalize.includes("latin"))
    text = text.replace(/[vj]/gi, (letter) => ({ v: "u", V: "U", j: "i", J: "I" })[letter]);
  return keepCase ? text : (tokenizer === "legacy" ? text : text.replaceAll("İ", "i")).toLowerCase();
}

function buildTokenPattern(keep, tokenizer) {
  if (tokenizer === "whitespace") return /(?<spaced>[^\0- \u200b\p{White_Space}]+)/gu;
  const isLegacy = tokenizer === "legacy";
  const letter = String.raw`[[\p{L}${keep.includes("digits") ? String.raw`\p{Nd}` : ""}]--${HAN_OR_KANA}--${UNSPACED_LETTER}]`;
  const apostrophes = isLegacy ? "'" : "'׳״";
  const joiner = `[${keep.includes("apostrophes") ? apostrophes : ""}${keep.includes("hyphens") ? String.raw`\-\u2010\u2011` : ""}]`;
  const buildContinuation = (letterClass) => String.raw`[\u200c\u200d]${isLegacy ? "?" : "*"}[${letterClass}\p{M}]`;
  const alternatives = [
    `${letter}(?:${buildContinuation(letter)}|${joiner}${letter})*`,
    String.raw`${HAN_OR_KANA}\p{M}*`,
    `(?<unspaced>${UNSPACED_LETTER}(?:${buildContinuation(UNSPACED_LETTER)})*)`,
    ...(keep.includes("punctuation") ? [String.raw`\p{P}`] : []),
  ];
  return new RegExp(alternatives.join("|"), "gv");
}

const patternCache = new Map();

/** Returns the text from which all features are taken. */
function prepareText(text, { features = "words", keep = [], tokenizer = "unicode" } = {}) {
  const hasPunctuation = !features.startsWith("words") || /apostrophes|hyphens|punctuation/.test(keep);
  if (tokenizer !== "unicode") return cleanText(text, tokenizer === "legacy");
  const joinedText = text.replace(/(?<=[\p{L}\p{M}])[¬\u00ad][ \t]*[\r\n][\t-\r ]*(?=\p{L})/gu, "");
  const shouldFold = hasPunctuation && !keep.includes("typography");
  return cleanText(shouldFold ? foldTypography(joinedText, keep.includes("hyphens")) : joinedText, false);
}

/** Returns each token with its end in `cleanedText`. */
function findTokenSpans(cleanedText, options = {}) {
  const { keep = [], tokenizer } = options;
  const pattern = patternCache.getOrInsertComputed(`${tokenizer} ${keep}`, () => buildTokenPattern(keep, tokenizer));
  const spans = [];
  // `matchAll` would copy the pattern, and compile it again.
  for (let match; (match = pattern.exec(cleanedText));) {
    if (match.groups.spaced && !keep.includes("punctuation") && !/[\p{L}\p{Nd}〇]/u.test(match[0])) continue;
    const segments = match.groups.unspaced ? segmenter.segment(match[0]) : [{ segment: match[0], index: 0 }];
    for (const { segment, index } of segments)
      spans.push({ token: spellText(segment, options) || segment, end: match.index + index + segment.length });
  }
  return spans;
}

const SHAPE_PATTERN = new RegExp(
  String.raw`${HAN_OR_KANA}|${UNSPACED_LETTER}+|[\p{L}--${HAN_OR_KANA}--${UNSPACED_LETTER}]+|(\p{Nd}+)`,
  "gv",
);

function convertToShapes(text) {
  return text.replace(/\p{M}|\u200c|\u200d/gu, "").replace(SHAPE_PATTERN, ([first], digits) => {
    if (digits) return "0";
    return first === first.toLowerCase() ? "a" : "A";
  });
}

export const tokenizeText = (text, options) =>
  findTokenSpans(prepareText(text, options), options).map(({ token }) => token);

export function listNgrams(symbols, n, separator) {
  return symbols.slice(n - 1).map((_, start) => symbols.slice(start, start + n).join(separator));
}

/** Returns the rows of a text, each as the sequence of its features, for `features` such as words:2 or chars:3. */
export function extractFeatureRows(text, { features = "words", segment, ...options } = {}) {
  const [kind, n = 1] = features.split(":");
  const cleanedText = prepareText(text, { features, ...options });
  const spans = findTokenSpans(cleanedText, options);
  const rowCount = segment ? Math.floor(spans.length / segment) : Math.sign(spans.length);
  return Array.from({ length: rowCount }, (_, row) => {
    const rowSpans = segment ? spans.slice(row * segment, (row + 1) * segment) : spans;
    const tokens = rowSpans.map(({ token }) => token);
    if (kind === "words") return listNgrams(tokens, Number(n), " ");
    const rowText = segment ? cleanedText.slice(spans[row * segment - 1]?.end ?? 0, rowSpans.at(-1).end) : cleanedText;
    const foldedText = (kind === "shapes" ? convertToShapes(rowText) : spellText(rowText, options)).replace(
      /\p{White_Space}+/gu,
      " ",
    );
    return listNgrams(Array.from(foldedText), Number(n), "");
  });
}

export function countFeatures(features) {
  const counts = new Map();
  for (const feature of features) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  return counts;
}

/** Returns the keys of a map by descending score, and then by their UTF-8 bytes. */
export function rankByScore(scores) {
  return Array.from(scores, ([feature, score]) => ({ feature, score, bytes: Buffer.from(feature) }))
    .sort((a, b) => b.score - a.score || a.bytes.compare(b.bytes))
    .map(({ feature }) => feature);
}

/** Returns the expected result of `count` for these rows, in the shape of `simplifyCountResult`. */
export function buildExpectedTable(rows, features = rankByScore(countFeatures(rows.flat()))) {
  const counts = rows.map(countFeatures).map((row) => features.map((feature) => row.get(feature) ?? 0));
  return { tokens: rows.map(({ length }) => length), features, counts };
}

export function simplifyCountResult({ texts, features, counts }) {
  return { tokens: texts.map(({ tokens }) => tokens), features, counts: counts.map((row) => Array.from(row)) };
}
