import type { TokenStream } from "../../features/tables/tokens.ts";
import { computeDispersions } from "../shared/dispersion/dispersion.ts";
import type { MarkerOccurrences } from "./count-markers.task.ts";
import type { Marker } from "./markers.ts";
import type { Slicing } from "./slicing.ts";
import type { ZetaWord } from "./types.ts";

/** Returns the markers of each side, with their dispersion over that side's works. */
export function addDispersions(
  { texts, starts: tokenStarts }: TokenStream,
  { slicedTexts, vocabularySize }: Slicing,
  occurrences: MarkerOccurrences[],
  markersBySide: Marker[][],
): ZetaWord[][] {
  // A row for each of `slicedTexts`.
  occurrences.sort((a, b) => a.item - b.item);
  const starts = new Uint32Array(occurrences.length + 1);
  for (const { item, wordIds } of occurrences) starts[item + 1] = starts[item] + wordIds.length;
  const [columns, values] = [new Uint32Array(starts.at(-1)!), new Uint32Array(starts.at(-1)!)];
  for (const { item, wordIds, counts } of occurrences) {
    columns.set(wordIds, starts[item]);
    values.set(counts, starts[item]);
  }
  const totals = Float64Array.from(slicedTexts, ({ textIndex }) => tokenStarts[textIndex + 1] - tokenStarts[textIndex]);
  const columnMap = new Int32Array(vocabularySize).fill(-1);
  const block = { rows: { width: vocabularySize, starts, columns, values }, totals, columnMap };
  for (const [column, { wordId }] of markersBySide.flat().entries()) columnMap[wordId] = column;

  return markersBySide.map((markers, side) => {
    const rows = [...slicedTexts.keys()].filter((row) => slicedTexts[row].sideIndex === side);
    const requests = markers.map(({ wordId }) => ({ rows, column: columnMap[wordId] }));
    const dispersions = computeDispersions([block], (row) => texts[slicedTexts[row].textIndex].work, requests);
    return markers.map(({ scores }, index) => ({ ...scores, dispersion: dispersions[index] }));
  });
}
