// The functions that the kernels import from JavaScript. The build generates `HostFunctions` from these declarations.
import { Ptr } from "./pointer";

// Sets the import module of every function below, as `@external("host", name)` on each would. That decorator is not
// valid TypeScript on a function, so neither the linter nor the formatter could parse it.
declare module "host";

/** Throws an error that says that `byteCount` bytes of memory are needed and not available. Never returns. */
export declare function throwOutOfMemory(byteCount: f64): void;

/** Writes the NFC form of the UTF-8 `text` at `target`, and returns its byte length. */
export declare function normalizeNfc(text: Ptr<u8>, byteLength: u32, target: Ptr<u8>): u32;

/** Writes the UTF-8 `text` at `target` with presentation forms spelled out and no tatweel. Returns the byte length. */
export declare function expandPresentationForms(text: Ptr<u8>, byteLength: u32, target: Ptr<u8>): u32;

/**
 * Writes `toLowerCase()` of the UTF-8 `text` at `target`, and returns its byte length. `İ` becomes a plain `i`, unless
 * `keepsDotAbove` is set.
 */
export declare function convertToLowerCase(text: Ptr<u8>, byteLength: u32, target: Ptr<u8>, keepsDotAbove: bool): u32;

/**
 * Segments Thai, Lao, Khmer or Burmese UTF-8 `text` by dictionary. Writes the byte length of each word, and returns the
 * word count.
 */
export declare function segmentWords(text: Ptr<u8>, byteLength: u32, wordByteLengths: Ptr<u32>): u32;

/** Writes `String(value)` at `target`, and returns its byte length. Used for exponents, NaN and infinities. */
export declare function formatNumber(value: f64, target: Ptr<u8>): u32;
