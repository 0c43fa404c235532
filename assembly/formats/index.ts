export { FORMAT_OVERRUN_BYTES, formatFloat64Values, MAX_FORMATTED_NUMBER_BYTES } from "./floats";
export { formatUint32Values } from "./integers";
