// `#platform` in a browser. `../node/` documents each function.
export {
  copyBytes,
  decodeLatin1,
  decodeUtf8,
  encodeUtf8,
  encodeUtf8Into,
  getUtf8Length,
  isAscii,
  isUtf8,
} from "./bytes.ts";
export { computeCrc32, computeSha256 } from "./hash.ts";
export { deflateBytes, rasterizeSvg } from "./image.ts";
export { formatValue, getAvailableMemory, getCoreCount, yieldToEventLoop } from "./system.ts";
export { createWorkerPool } from "./worker-pool.ts";
export type * from "../types.ts";
