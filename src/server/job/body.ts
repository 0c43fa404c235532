// Converts a request's query and body to fields.
import { ReadableStream } from "node:stream/web";
import { detectBinaryTableFormat } from "../../corpus/decoding/table-signatures.ts";
import type { TextInput } from "../../corpus/types.ts";
import type { OptionSet } from "../../options/options.ts";
import { getStoredKind } from "../../storage/container.ts";
import { UsageError } from "../../utils/errors.ts";
import { isPlainObject } from "../../utils/objects.ts";
import type { JobRequest } from "../protocol/channel.ts";
import { HttpError } from "../protocol/http-error.ts";
import { BINARY_TYPES, FORM_TYPE, removeParameters } from "../protocol/media-types.ts";

export type Fields = Record<string, unknown>;

export interface ParsedRequest {
  fields: Fields;
  /** The body, if it is a table, a matrix or a stored file. */
  bytes?: Uint8Array | undefined;
}

/** The files of one field of a form, as texts. It is a class so that no JSON value can imitate it. */
export class FormFiles {
  readonly texts: TextInput[] = [];
}

function parseJsonObject(bytes: Uint8Array): Fields {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    throw new HttpError(
      400,
      `The body is not JSON in UTF-8: ${(error as Error).message}. A table needs its Content-Type.`,
    );
  }
  if (isPlainObject(value)) return value;
  throw new HttpError(400, 'The body must be a JSON object, such as { "texts": [...] }.');
}

/** Returns the form's files by field. Its other values are appended to `query`. */
async function parseForm(bytes: Uint8Array, contentType: string, query: URLSearchParams): Promise<Fields> {
  // Response would copy a buffer once more, but not a stream.
  const response = new Response(ReadableStream.from([bytes]) as BodyInit, { headers: { "content-type": contentType } });
  const form = await response.formData().catch(() => {
    throw new HttpError(400, `The body is not well-formed ${FORM_TYPE}.`);
  });
  const fields = new Map<string, FormFiles>();
  for (const [field, value] of form) {
    if (typeof value === "string") query.append(field, value);
    else fields.getOrInsert(field, new FormFiles()).texts.push({ name: value.name, text: await value.bytes() });
  }
  return Object.fromEntries(fields);
}

function parseJsonOrKeep(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** A list is a repeated key, as OpenAPI has it, or one value with commas, or a JSON array. */
function parseQueryValue(key: string, texts: string[], options: OptionSet): unknown {
  const [text] = texts;
  // Any other key is an input, whose values are ids.
  if (!Object.hasOwn(options, key)) return texts.length > 1 ? texts : text;
  const { kind, repeatable, schema } = options[key].type;
  const value = schema.type === "string" ? text : parseJsonOrKeep(text);
  if (repeatable || kind === "wordList") {
    if (texts.length === 1 && Array.isArray(value)) return value;
    return texts.length > 1 || repeatable ? texts : text.split(/(?<=.),(?=.)/);
  }
  if (texts.length > 1) throw new UsageError(`The query has ${key} twice, but it takes one value.`, { option: key });
  return value;
}

export async function parseRequest(
  { query, contentType, buffer }: JobRequest,
  options: OptionSet,
): Promise<ParsedRequest> {
  const [parameters, type, bytes] = [new URLSearchParams(query), removeParameters(contentType), Buffer.from(buffer)];
  const isForm = type === FORM_TYPE;
  const isBinary = !isForm && (BINARY_TYPES.includes(type) || detectBinaryTableFormat(bytes) || getStoredKind(bytes));
  let bodyFields = {};
  if (bytes.length > 0 && !isBinary)
    bodyFields = isForm ? await parseForm(bytes, contentType, parameters) : parseJsonObject(bytes);
  const queryEntries = [...Map.groupBy(parameters, ([key]) => key)].map(([key, entries]) => [
    key,
    parseQueryValue(
      key,
      entries.map(([, text]) => text),
      options,
    ),
  ]);
  return {
    fields: { ...Object.fromEntries(queryEntries), ...bodyFields },
    bytes: isBinary && bytes.length > 0 ? bytes : undefined,
  };
}
