// `#platform` on Node. The doc comments in this directory are the contract for both platforms.
export { createKernelMemory, fitThreadCount, getAddressSpaceLimit } from "./address-space.ts";
export { getAvailableMemory } from "./available-memory.ts";
export {
  allocateBytes,
  copyBytes,
  decodeLatin1,
  decodeUtf8,
  encodeUtf8,
  encodeUtf8Into,
  findBytes,
  freeBytes,
  getUtf8Length,
  isAscii,
  isUtf8,
} from "./bytes.ts";
export { decompressBytes, listZipEntries } from "./compression.ts";
export {
  getBaseName,
  getRealPath,
  joinPaths,
  listDirectory,
  readFile,
  readFileInParallel,
  readFileRange,
  readStandardInput,
  resolvePath,
  statOutputFiles,
  statPath,
} from "./files.ts";
export { computeCrc32, computeSha256 } from "./hash.ts";
export { convertSvgToPdf, deflateBytes, rasterizeSvg } from "./image.ts";
export { requireModule } from "./modules.ts";
export { getFileVersion, getReadLog, logFullRead, logPartialRead, withReadLog } from "./read-log.ts";
export { formatValue, getCoreCount, yieldToEventLoop } from "./system.ts";
export { createWorkerPool } from "./worker-pool.ts";
export type * from "../types.ts";
