import { getStringCount } from "../../features/string-table.ts";
import type { TokenStream } from "../../features/tables/tokens.ts";

/** The default slice length of stylo. */
export const DEFAULT_SLICE_LENGTH = 3000;

/** A text's side of the contrast: 0 for the primary, 1 for the secondary, or null for neither. */
export type SideIndex = 0 | 1 | null;

interface SlicedText {
  textIndex: number;
  sideIndex: 0 | 1;
  /** Slices are numbered consecutively across all texts. */
  firstSlice: number;
  sliceCount: number;
}

/** The texts of the two sides, and their division into slices. */
export interface Slicing extends Pick<TokenStream, "tokens" | "starts"> {
  vocabularySize: number;
  sliceLength: number;
  step: number;
  slicedTexts: SlicedText[];
  totalSliceCount: number;
}

/** The tokens after a text's last complete slice belong to no slice. */
export function sliceTexts(
  stream: TokenStream,
  sideIndices: readonly SideIndex[],
  sliceLength: number,
  step: number,
): Slicing {
  const { tokens, starts, vocabulary } = stream;
  let totalSliceCount = 0;
  const slicedTexts = sideIndices.flatMap((sideIndex, textIndex) => {
    if (sideIndex === null) return [];
    const sliceCount = Math.max(0, Math.floor((starts[textIndex + 1] - starts[textIndex] - sliceLength) / step) + 1);
    totalSliceCount += sliceCount;
    return [{ textIndex, sideIndex, firstSlice: totalSliceCount - sliceCount, sliceCount }];
  });
  return {
    tokens,
    starts,
    vocabularySize: getStringCount(vocabulary),
    sliceLength,
    step,
    slicedTexts,
    totalSliceCount,
  };
}

/**
 * Returns DEFAULT_SLICE_LENGTH, or a shorter length that 90% of each side's texts reach, truncated to two significant
 * digits.
 */
export function chooseSliceLength({ starts }: TokenStream, sideIndices: readonly SideIndex[]): number {
  const firstDeciles = [0, 1].map((sideIndex) => {
    const lengths = sideIndices.flatMap((textSide, i) => (textSide === sideIndex ? [starts[i + 1] - starts[i]] : []));
    return lengths.sort((a, b) => a - b)[Math.floor(lengths.length / 10)];
  });
  const sliceLength = Math.max(1, Math.min(DEFAULT_SLICE_LENGTH, ...firstDeciles));
  return sliceLength - (sliceLength % 10 ** Math.max(0, String(sliceLength).length - 2));
}
