import { loadAnalysis } from "../../src/analyses/registry.ts";
import { loadEncoders } from "../../src/analyses/shared/output/encoders.ts";

/** Returns the bytes that the command would write for `result` with `--format`. */
export async function encodeResult(analysisName, result, format) {
  const encoder = (await loadEncoders(await loadAnalysis(analysisName))).get(format);
  // An encoder may reuse the memory of a chunk, so each is copied at once.
  return Buffer.concat(Array.from(await encoder.encode(result, {}), (chunk) => Buffer.from(chunk)));
}

export const formatResult = async (analysisName, result, format = "csv") =>
  String(await encodeResult(analysisName, result, format));
