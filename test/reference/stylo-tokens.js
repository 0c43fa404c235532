// The word boundaries of stylo's modes, as a sequence of substitutions.
const CJK_LETTERS = String.raw`A-Za-z\u3005\u3031-\u3035\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af`;
const LETTERS = [
  String.raw`\xc0-\u01bf\u01c4-\u02af\u0386\u0388-\u0481\u048a-\u0527\u05d0-\u05ea\u05f0-\u05f4\u0620-\u065f`,
  String.raw`\u066e-\u06d3\u06d5\u06dc\u10a0-\u10ff\u1e00-\u1fbc\u1fc2-\u1fcc\u1fd0-\u1fdb\u1fe0-\u1fec\u1ff2-\u1ffc`,
  String.raw`\u2c80-\u2cf3${CJK_LETTERS}`,
].join("");

/** `mode` is a value of stylo's `corpus.lang`. */
export function tokenizeLikeStylo(text, mode, keepCase) {
  if (mode === "CJK") return text.match(new RegExp(`[${CJK_LETTERS}]+`, "g")) ?? [];
  if (!keepCase) text = Array.from(text.replaceAll("İ", "i"), (character) => character.toLowerCase()).join("");
  if (mode === "Latin.corr") text = text.replaceAll("v", "u").replaceAll("j", "i");
  const joiners = { "English.contr": "^", "English.all": "^-" }[mode] ?? "";
  if (joiners) text = text.replace(/(\p{L})'(t|s|d|m|ll|ve|em|im|re)(?![\p{L}\p{Nd}_])/gu, "$1^$2");
  const tokens = text.replace(/-{2,5}/g, " ").match(new RegExp(`[${LETTERS}${joiners}]+`, "g")) ?? [];
  return tokens.filter((token) => !/^-+$/.test(token));
}
