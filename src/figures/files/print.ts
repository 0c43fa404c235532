// What PNG and PDF output have in common.
import { VISIBLE_SPACE } from "../../utils/format.ts";

export const PIXELS_PER_INCH = 96;
export const POINTS_PER_PIXEL = 72 / PIXELS_PER_INCH;

/** Arimo lacks VISIBLE_SPACE, and has this sign of the same shape. */
const MODIFIER_LETTER_SHELF = "\u02FD";

/** Returns the size of an SVG document in pixels. */
export function readDocumentSize(svg: string): { width: number; height: number } {
  const [, width, height] = /<svg [^>]*?width="([\d.]+)" height="([\d.]+)"/.exec(svg)!;
  return { width: Number(width), height: Number(height) };
}

/** Removes tooltips and descriptions, which are not drawn, so that their characters need no font. */
export function prepareForPrint(svg: string): string {
  return svg
    .replace(/<(title|desc)>[^<]*<\/\1>| aria-label="[^"]*"/g, "")
    .replaceAll(VISIBLE_SPACE, MODIFIER_LETTER_SHELF);
}
