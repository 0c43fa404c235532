import type { AnyAnalysis } from "../../analyses/shared/analysis.ts";
import { loadEncoders } from "../../analyses/shared/output/encoders.ts";

export const JSON_TYPE = "application/json";
export const NDJSON_TYPE = "application/x-ndjson";
export const FORM_TYPE = "multipart/form-data";

/** The types of a body that is a table, a matrix or a stored file. */
export const BINARY_TYPES = [
  "application/x-npy",
  "application/vnd.apache.arrow.file",
  "application/vnd.apache.arrow.stream",
  "text/csv",
  "application/octet-stream",
];

export const removeParameters = (contentType: string): string => contentType.split(";")[0].trim().toLowerCase();

/** Returns the media type of each response format of `analysis`, by the format's name, with JSON first. */
export async function loadMediaTypes(analysis: AnyAnalysis): Promise<Map<string, string>> {
  const mediaTypes = new Map([["json", JSON_TYPE]]);
  for (const [format, { mediaType }] of await loadEncoders(analysis)) mediaTypes.set(format, mediaType);
  return analysis.capabilities?.streamsRows ? mediaTypes.set("ndjson", NDJSON_TYPE) : mediaTypes;
}
