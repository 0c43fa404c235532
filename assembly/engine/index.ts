export { allocateBytes, allocateZeroedBytes, getArenaMark, getPeakBytes, resetArena } from "./arena";
export { getListItems, getListLength } from "./list";
