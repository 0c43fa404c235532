// Reads and writes model files. stored-model.ts maps their content to and from `Model`.
import { serializeFile, type StoredFormat, deserializeFile } from "../../storage/container.ts";
import { readFileShared } from "../../storage/files.ts";
import { concatBytes } from "../../utils/typed-arrays.ts";
import type { Model } from "../model.ts";
import { isValidModel } from "./validation.ts";
import { deserializeModel, serializeModel, type StoredModel } from "./stored-model.ts";

export const MODEL_FILE_KIND = "model";

const MODEL_FORMAT: StoredFormat<StoredModel> = {
  kind: MODEL_FILE_KIND,
  version: 2,
  hint: "Create it again with burrows train.",
  isValid: (stored) => isValidModel(deserializeModel(stored)),
};

/** Returns the bytes of a model file, in chunks that share the memory of the model's arrays. */
export function encodeModelChunks(model: Model): Uint8Array[] {
  return serializeFile(MODEL_FORMAT, serializeModel(model));
}

/** Returns the bytes of a model file. */
export function encodeModel(model: Model): Uint8Array {
  return concatBytes(encodeModelChunks(model));
}

/**
 * Throws an InputError that starts with `fileName` if the file is corrupt, or has a newer version than this program.
 */
export function decodeModel(bytes: Uint8Array, fileName: string): Model {
  return deserializeModel(deserializeFile(MODEL_FORMAT, bytes, fileName));
}

/** Reads a model from a path or from a file's bytes. Throws if the file is corrupt, or newer than this program. */
export function loadModel(source: string | Uint8Array): Model {
  return typeof source === "string" ? decodeModel(readFileShared(source), source) : decodeModel(source, "This file");
}
