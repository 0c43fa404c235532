// Typography folding by regular expressions, as docs/features.md defines it.
const SINGLE_QUOTES = "'`‘’‚‛‹›´ʼ′᾽＇׳";
const DOUBLE_QUOTES = '"“”„‟«»″「」『』〝〞〟＂״';
const GAP_PATTERN = /([\p{White_Space}_*\u00ad\u2060\ufeff.'"-]*)([^\p{White_Space}_*\u00ad\u2060\ufeff.'"-]|$)/gu;
const WORD_CHARACTER_PATTERN = /[[\p{L}\p{M}\p{Nd}]--[\p{L}&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]]]/v;

function convertMarksToAscii(text) {
  return text
    .replace(new RegExp(`[${DOUBLE_QUOTES}]|,,|<<|>>`, "gu"), '"')
    .replace(new RegExp(`[${SINGLE_QUOTES}]`, "gu"), "'")
    .replace(/[‐‑−]/g, "-")
    .replace(/[‒–—―⸺⸻]/g, "--")
    .replace(/[…⋯]/g, "...");
}

/** Returns the character that replaces `gap` within a word, if any. */
function findJoiner(gap, neighbors, keepsHyphens) {
  const marks = gap.replace(/[_*\u00ad\u2060\ufeff]/g, "");
  if (marks === "") return /[_*]/.test(gap) ? " " : undefined;
  if (/^[א-ת]{2}$/.test(neighbors) && /^['"]+$/.test(marks)) return marks === "'" ? "׳" : "״";
  if (marks === "'") return "'";
  if (!/^-\p{White_Space}*$/u.test(marks)) return undefined;
  const isHyphen = keepsHyphens ? /^-$|[\n\v\f\r]/.test(marks) : !/^\p{Nd}{2}$/u.test(neighbors);
  return isHyphen ? "-" : undefined;
}

export function foldTypography(text, keepsHyphens = false) {
  let [previous, carriedQuote] = ["", ""];
  return convertMarksToAscii(text).replace(GAP_PATTERN, (_, typedGap, next) => {
    const [gap, before] = [carriedQuote + typedGap, previous];
    const isClosing = /[,;:!?)\]]/.test(next);
    previous = next;
    carriedQuote = isClosing && /['"]/.test(gap) ? '"' : "";
    if (gap === "") return next;
    const isInWord = WORD_CHARACTER_PATTERN.test(before) && WORD_CHARACTER_PATTERN.test(next);
    const joiner = isInWord && findJoiner(gap, before + next, keepsHyphens);
    if (joiner) return joiner + next;

    const dotCount = gap.split(".").length - 1;
    const marks = [dotCount > 1 && " …", gap.includes("-") && " —", /['"]/.test(gap) && !isClosing && ' "'].filter(
      Boolean,
    );
    const hasSpace = (marks.length > 0 || /\p{White_Space}/u.test(gap)) && !isClosing && next !== "";
    const foldedGap = (dotCount === 1 ? "." : "") + marks.join("") + (hasSpace ? " " : "");
    return (/^[([¿¡]?$/.test(before) ? foldedGap.trimStart() : foldedGap) + next;
  });
}
