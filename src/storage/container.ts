// The container of every file that burrows stores: saved indexes, models and the parts of a sharded run.
//
//   0       8      24        28         32           40           48
//   | magic | kind | version | checksum | file bytes | JSON bytes | JSON … | array | array | …
//
// Numbers are little-endian: the version and the checksum (CRC-32 of all that follows it) are u32, the two lengths u64.
// Each array starts at a multiple of 64 bytes, so that a file in shared memory is used without a copy.
//
// The content of each format and version is declared in a file such as features/stored/stored-index.ts, with stored
// interfaces and literal keys. In-memory objects are never passed to the container, so renaming their fields is safe.
import { computeCrc32, copyBytes, decodeLatin1, decodeUtf8, encodeUtf8 } from "#platform";
import { type ErrorCode, InputError } from "../utils/errors.ts";
import { formatInteger } from "../utils/format.ts";
import {
  type ArrayType,
  createSharedArray,
  isSharedArray,
  type NumberArray,
  viewBytes,
} from "../utils/typed-arrays.ts";

/** A kind of stored file. `Content` is JSON data, with typed arrays at any depth. */
export interface StoredFormat<Content> {
  /** Its name in the header and in messages, in at most 16 ASCII characters: "saved index", "model". */
  kind: string;
  /** Incremented whenever older releases could not read the content. */
  version: number;
  /** The sentence of an error that says how to create a valid file. */
  hint: string;
  /** Whether the content is consistent. The checksum shows only that it is unchanged since it was written. */
  isValid?(content: Content): boolean;
}

/** As in PNG, the high byte reveals a transfer that was not binary. */
const MAGIC = "\x89BURROWS";
const KIND_OFFSET = 8;
const VERSION_OFFSET = 24;
const CHECKSUM_OFFSET = 28;
const FILE_BYTES_OFFSET = 32;
const JSON_BYTES_OFFSET = 40;
export const HEADER_BYTES = 48;
const ALIGNMENT_BYTES = 64;

const ARRAY_TYPES = new Map<string, ArrayType<NumberArray>>(
  Object.entries({ Uint8Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array }),
);

/** Replaces a typed array in the JSON. The offset is in bytes, from the start of the first array. */
interface ArrayPlaceholder {
  $array: [typeName: string, offset: number, length: number];
}

function alignSize(byteCount: number): number {
  return Math.ceil(byteCount / ALIGNMENT_BYTES) * ALIGNMENT_BYTES;
}

/** Returns the bytes of a stored file, as chunks that share the memory of the content's arrays. */
export function serializeFile<Content>({ kind, version }: StoredFormat<Content>, content: Content): Uint8Array[] {
  const arrayChunks: Uint8Array[] = [];
  let offset = 0;
  const json = encodeUtf8(
    JSON.stringify(content, function (this: Record<string, unknown>, key, value: unknown) {
      // For a Buffer, `value` is already the result of its `toJSON`.
      if (!ArrayBuffer.isView(this[key])) return value;
      const array = this[key] as NumberArray;
      const placeholder: ArrayPlaceholder = { $array: [array[Symbol.toStringTag], offset, array.length] };
      arrayChunks.push(viewBytes(array), new Uint8Array(alignSize(array.byteLength) - array.byteLength));
      offset += alignSize(array.byteLength);
      return placeholder;
    }),
  );
  const prefix = new Uint8Array(alignSize(HEADER_BYTES + json.length));
  const header = new DataView(prefix.buffer);
  prefix.set(Uint8Array.from(MAGIC + kind, (character) => character.charCodeAt(0)));
  header.setUint32(VERSION_OFFSET, version, true);
  header.setBigUint64(FILE_BYTES_OFFSET, BigInt(prefix.length + offset), true);
  header.setBigUint64(JSON_BYTES_OFFSET, BigInt(json.length), true);
  prefix.set(json, HEADER_BYTES);
  header.setUint32(CHECKSUM_OFFSET, computeCrc32([prefix.subarray(FILE_BYTES_OFFSET), ...arrayChunks]), true);
  return [prefix, ...arrayChunks];
}

/** Returns the kind in the header at the start of `bytes`, or `undefined` if it is not a stored file. */
export function getStoredKind(bytes: Uint8Array): string | undefined {
  const signature = decodeLatin1(bytes, 0, VERSION_OFFSET);
  return signature.startsWith(MAGIC) ? signature.slice(KIND_OFFSET).replaceAll("\0", "") : undefined;
}

/** Replaces each placeholder in `value` by a view of `arrayBytes`. Throws if one is out of bounds. */
function resolvePlaceholders(value: unknown, arrayBytes: Uint8Array): unknown {
  if (typeof value !== "object" || value === null) return value;
  const { $array } = value as Partial<ArrayPlaceholder>;
  if (Array.isArray($array)) {
    const [typeName, offset, length] = $array;
    const arrayType = ARRAY_TYPES.get(typeName)!;
    if (!(offset >= 0 && offset + length * arrayType.BYTES_PER_ELEMENT <= arrayBytes.length))
      throw new RangeError(`A ${typeName} at offset ${offset} is out of bounds.`);
    return new arrayType(arrayBytes.buffer, arrayBytes.byteOffset + offset, length);
  }
  const parent = value as Record<string | number, unknown>;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value))
    if (typeof parent[key] === "object") parent[key] = resolvePlaceholders(parent[key], arrayBytes);
  return value;
}

function toAlignedSharedBytes(bytes: Uint8Array): Uint8Array {
  if (isSharedArray(bytes) && bytes.byteOffset % ALIGNMENT_BYTES === 0) return bytes;
  const copy = createSharedArray(Uint8Array, bytes.length);
  copyBytes(copy, bytes);
  return copy;
}

/**
 * Returns the content of a stored file, with its arrays in shared memory. Throws an InputError that starts with `name`
 * if the file is not of `format.kind`, is newer than `format.version`, or is truncated or corrupt.
 */
export function deserializeFile<Content>(format: StoredFormat<Content>, bytes: Uint8Array, name: string): Content {
  const createError = (reason: string, code: ErrorCode = "CORRUPT_FILE", hint = format.hint): InputError =>
    new InputError(`${name} ${reason}. ${hint}`, { code });
  const kind = getStoredKind(bytes);
  if (kind === undefined)
    throw createError(bytes.length === 0 ? "is empty" : `is not a ${format.kind} of burrows`, "INVALID_INPUT");
  if (bytes.length < HEADER_BYTES) throw createError(`is truncated after ${bytes.length} bytes`);
  if (kind !== format.kind) {
    throw /^[a-z ]+$/.test(kind)
      ? createError(`is a ${kind}, not a ${format.kind}`, "INVALID_INPUT")
      : createError("is corrupt");
  }

  const header = new DataView(bytes.buffer, bytes.byteOffset, HEADER_BYTES);
  const version = header.getUint32(VERSION_OFFSET, true);
  if (version > format.version) {
    const reason = `is a ${kind} of version ${version}, and this burrows reads up to version ${format.version}`;
    throw createError(reason, "UNSUPPORTED_VERSION", "Update burrows.");
  }
  const expectedBytes = Number(header.getBigUint64(FILE_BYTES_OFFSET, true));
  if (bytes.length < expectedBytes)
    throw createError(`is truncated: it has ${formatInteger(bytes.length)} of ${formatInteger(expectedBytes)} bytes`);
  if (version === 0 || computeCrc32([bytes.subarray(FILE_BYTES_OFFSET)]) !== header.getUint32(CHECKSUM_OFFSET, true))
    throw createError("is corrupt: its checksum does not match");

  try {
    const jsonEnd = HEADER_BYTES + Number(header.getBigUint64(JSON_BYTES_OFFSET, true));
    const json: unknown = JSON.parse(decodeUtf8(bytes, HEADER_BYTES, jsonEnd));
    const content = resolvePlaceholders(json, toAlignedSharedBytes(bytes.subarray(alignSize(jsonEnd)))) as Content;
    if (format.isValid?.(content) ?? true) return content;
  } catch {
    // Content that makes parsing or `isValid` throw is invalid too.
  }
  throw createError("is corrupt: its content is inconsistent");
}
