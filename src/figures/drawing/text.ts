// Measuring, truncating and escaping labels.
import { escapeControlCharacters } from "../../formats/terminal.ts";

/** Arimo, the font of PNG files, has the metrics of Arial and Helvetica, which journals require. */
export const FONT_FAMILY = "Arimo, Arial, Helvetica, sans-serif";
/** The size of axis labels, which is 9 points by default. No text is smaller than MIN_FONT_SIZE, or 6 points. */
export const FONT_SIZE = 12;
export const MIN_FONT_SIZE = 8;

/** The width of bold text relative to regular text. */
export const BOLD_WIDTH_FACTOR = 1.12;

/** Separates two names in one label. Each is truncated separately. */
export const LABEL_ARROW = " → ";

const MAX_LABEL_WIDTH = 420;

/**
 * Upper bounds on the advance of a character, in ems; the first match applies. The viewer's font is unknown, so they
 * allow for DejaVu Sans, the widest of the usual fallback fonts.
 */
const ADVANCES: [RegExp, number][] = [
  [/[\p{Mn}\p{Cf}]/u, 0],
  [/[ijl'.,:;| ]/, 0.31],
  [/[frtIJ()[\]/\\!-]/, 0.4],
  [/[mwMW@%&#<>=+~^]/, 0.97],
  [/[a-z_"?*]/, 0.6],
  [/[\d␣]/, 0.64],
  [/[A-Z]/, 0.75],
  [/\p{Extended_Pictographic}|\p{Script=Tamil}|\p{Script=Malayalam}|\p{Script=Myanmar}/u, 1.3],
  [/[жмфшщыюæœ]/u, 0.95],
  [/\p{Ll}|\p{Script=Hebrew}/u, 0.68],
  [/\p{Script=Arabic}|\p{Script=Devanagari}|\p{Script=Thai}/u, 0.8],
  [/./su, 1.05],
];

export function measureText(text: string, fontSize = FONT_SIZE): number {
  let ems = 0;
  for (const character of text) ems += ADVANCES.find(([pattern]) => pattern.test(character))![1];
  return Math.ceil(ems * fontSize);
}

export function measureWidestText(labels: readonly string[], fontSize = FONT_SIZE): number {
  return labels.reduce((maxWidth, text) => Math.max(maxWidth, measureText(text, fontSize)), 0);
}

/** Returns the largest font size up to `maxFontSize` for lines that are `lineHeight` apart. */
export function fitFontSize(lineHeight: number, maxFontSize = FONT_SIZE): number {
  return Math.max(MIN_FONT_SIZE, Math.min(maxFontSize, Math.floor(lineHeight * 1.8) / 2));
}

/** Fits user-supplied text on one line of `maxWidth`. The middle is elided, because names tend to differ at the ends. */
export function truncateLabel(text: string, maxWidth = MAX_LABEL_WIDTH, fontSize = FONT_SIZE): string {
  const line = escapeControlCharacters(text);
  if (measureText(line, fontSize) <= maxWidth) return line;
  const names = line.split(LABEL_ARROW);
  if (names.length === 2) {
    const availableWidth = maxWidth - measureText(LABEL_ARROW, fontSize);
    const firstName = truncateLabel(
      names[0],
      Math.max(availableWidth / 2, availableWidth - measureText(names[1], fontSize)),
      fontSize,
    );
    return (
      firstName + LABEL_ARROW + truncateLabel(names[1], availableWidth - measureText(firstName, fontSize), fontSize)
    );
  }
  const graphemes = line.match(/\P{M}\p{M}*/gu) ?? [];
  const elideMiddle = (endLength: number): string =>
    `${graphemes.slice(0, endLength).join("")}…${graphemes.slice(-endLength).join("")}`;
  let endLength = Math.min(graphemes.length >> 1, maxWidth >> 2);
  while (endLength > 1 && measureText(elideMiddle(endLength), fontSize) > maxWidth) endLength--;
  return elideMiddle(endLength);
}

/** Formats a number with about three digits, for tooltips and sentences. */
export function formatRounded(value: number): string {
  if (Number.isInteger(value)) return String(value);
  const magnitude = Math.abs(value);
  return magnitude < 0.01 ? String(Number(value.toPrecision(3))) : value.toFixed(magnitude < 10 ? 3 : 1);
}
