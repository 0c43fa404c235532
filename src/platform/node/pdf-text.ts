// A PDF has no font fallback and no bidirectional layout, so each label is divided into runs of one font and direction.
import createBidi from "bidi-js";
import { decodeHTML, escapeUTF8 } from "entities";
import type * as Fontkit from "fontkit";
import { createMissingFontError, loadFonts } from "./fonts.ts";
import { requireDependency } from "./package-files.ts";

interface PdfFont {
  bytes: Uint8Array;
  /** Selects a font in a collection. */
  faceName: string | undefined;
  hasGlyph(character: string): boolean;
}

interface Run {
  text: string;
  fontIndex: number;
  /** The embedding level of the Unicode bidirectional algorithm. It is odd for right-to-left text. */
  level: number;
}

const RIGHT_TO_LEFT_LETTER = /[\p{Script=Hebrew}\p{Script=Arabic}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}]/u;

const bidi = createBidi();

/** Returns Arimo's regular and bold fonts, followed by any installed fonts that `text` needs. */
export function loadPdfFonts(text: string): PdfFont[] {
  return loadFonts(text).map((bytes) => {
    const file = (requireDependency("fontkit") as typeof Fontkit).create(bytes as Buffer);
    const font = "fonts" in file ? file.fonts[0] : file;
    // A font of color bitmaps cannot be embedded.
    const hasOutlines = !("CBDT" in (font as unknown as { directory: { tables: object } }).directory.tables);
    return {
      bytes,
      faceName: "fonts" in file ? font.postscriptName! : undefined,
      hasGlyph: (character) => hasOutlines && font.hasGlyphForCodePoint(character.codePointAt(0)!),
    };
  });
}

/** fontkit reverses a word in a right-to-left script, but neither the order of words nor other characters. */
function listRuns(label: string, fonts: PdfFont[]): Run[] {
  // As in SVG, the base direction is left to right.
  const { levels } = bidi.getEmbeddingLevels(label, "ltr");
  const runs: Run[] = [];
  for (const { 0: cluster, index } of label.matchAll(/[^\p{M}\p{Cf}][\p{M}\u200C\u200D]*/gu)) {
    const fontIndex = fonts.findIndex((font) => font.hasGlyph(cluster));
    if (fontIndex < 0) throw createMissingFontError(cluster);
    const [level, previousRun] = [levels[index], runs.at(-1)];
    const isRightToLeft = level % 2 === 1;
    const isContinuation =
      previousRun?.fontIndex === fontIndex &&
      previousRun.level === level &&
      (!isRightToLeft || [previousRun.text, cluster].every((text) => RIGHT_TO_LEFT_LETTER.test(text)));
    if (isContinuation) previousRun.text += cluster;
    else runs.push({ text: (isRightToLeft && bidi.getMirroredCharacter(cluster)) || cluster, fontIndex, level });
  }
  return runs;
}

/** Rule L2 of the Unicode bidirectional algorithm: each sequence above `level` is reordered, then an odd level reversed. */
function reorderRuns(runs: Run[], level = 0): Run[] {
  const sequences: Run[][] = [];
  for (const run of runs) {
    const sequence = sequences.at(-1);
    if (run.level > level && sequence && sequence[0].level > level) sequence.push(run);
    else sequences.push([run]);
  }
  if (level % 2 === 1) sequences.reverse();
  return sequences.flatMap((sequence) => (sequence[0].level > level ? reorderRuns(sequence, level + 1) : sequence));
}

/** Replaces each label that is not plain ASCII by `tspan` elements, from left to right, with a font's index as family. */
export function splitIntoRuns(svg: string, fonts: PdfFont[]): string {
  return svg.replace(/(?<=>)[^<]+/g, (markup) => {
    const label = decodeHTML(markup);
    if (/^[\n -~]*$/.test(label)) return markup;
    return reorderRuns(listRuns(label, fonts))
      .map(
        ({ text, fontIndex }) => `<tspan font-family="${fontIndex}" xml:space="preserve">${escapeUTF8(text)}</tspan>`,
      )
      .join("");
  });
}
