export { accumulateScaledCounts, findCountScale } from "./column-rank";
export { PARSE_ROW_OVERRUN_CELLS, parseFloat64Row, parseUint16Row } from "./numeric-rows";
export { accumulateValueStats, PACK_ROW_PADDING_CELLS, packNonzeroCells, ValueStat } from "./packing";
export {
  createTaggedReader,
  hasTaggedLayerValues,
  readTaggedLines,
  TAGGED_OVERRUN_BYTES,
  TaggedColumn,
} from "./tagged";
