export {
  addCountArrays,
  computeZetaScores,
  countMarkerOccurrences,
  countSlicePresence,
  countWordOccurrences,
  countZetaMarkers,
  MarkerCount,
  MarkerKind,
  ZetaCountRow,
} from "./presence";
