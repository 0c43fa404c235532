// Converts a request to the inputs and settings of an analysis. It never opens a path or uses cli/option-files.ts.
import type { AnyAnalysis } from "../../analyses/shared/analysis.ts";
import { decodeModel, MODEL_FILE_KIND } from "../../classifiers/serialization/model-file.ts";
import { corpusOptions, type CorpusSettings } from "../../corpus/options.ts";
import { decodeTable } from "../../corpus/tables/decode.ts";
import { getAllRows } from "../../corpus/tables/table.ts";
import type { Job } from "../../engine/job.ts";
import { deserializeIndex, relabelTable } from "../../features/tables/saved-index.ts";
import { isFrequencyTable } from "../../features/tables/tabulate.ts";
import { type OptionSet, resolveOptions } from "../../options/options.ts";
import { getStoredKind } from "../../storage/container.ts";
import { InputError } from "../../utils/errors.ts";
import { formatList } from "../../utils/format.ts";
import type { Upload } from "../protocol/channel.ts";
import { HttpError } from "../protocol/http-error.ts";
import { type Fields, FormFiles, type ParsedRequest } from "./body.ts";
import { CORPUS_SCHEMA_NAMES, detectCorpusSchema, validateInput, isListOfCorpora } from "./schemas.ts";

/** The inputs and options that a route accepts. */
export type Signature = Pick<AnyAnalysis, "name" | "inputs" | "options">;

export interface ServerInput {
  kind: Upload["kind"];
  value: object;
  /** It is a table that was counted with the call's settings. */
  isCounted?: boolean;
}

/** `settings` is passed for the call's first input. */
type UploadLoader = (id: string, settings?: Fields) => Promise<ServerInput>;

export const CORPUS_UPLOAD: Signature = { name: "corpora", inputs: [{ name: "corpus", kind: "corpus" }], options: {} };

const BODY_NAME = "The body";

/** The library would take a string for such an option as a path. Here the option takes what an input does. */
export const isCorpusOption = ({ type }: OptionSet[string]): boolean => type.kind === "corpus";

/** Decodes a saved index, a model, or a table in any format. */
export async function decodeInput(bytes: Uint8Array, name = BODY_NAME, settings: object = {}): Promise<ServerInput> {
  const kind = getStoredKind(bytes);
  if (kind === MODEL_FILE_KIND) return { kind: "model", value: decodeModel(bytes, name) };
  if (kind) return { kind: "corpus", value: deserializeIndex(bytes, name) };
  const table = await decodeTable(bytes, name, { ...resolveOptions(corpusOptions), ...settings } as CorpusSettings);
  // Lazy rows are materialized, since an upload is stored as plain data.
  return { kind: "corpus", value: { ...table, counts: getAllRows(table) } };
}

/** Returns the field names of input `index`. `texts`, `table` and `matrix` are aliases of the last required input. */
export function getInputFieldNames(signature: Signature, index: number): string[] {
  const { inputs } = signature;
  const { name, kind, acceptsModel } = inputs[index];
  const isLastRequiredCorpus = index === inputs.findLastIndex(({ optional }) => !optional) && kind === "corpus";
  const aliases = [...(isLastRequiredCorpus ? CORPUS_SCHEMA_NAMES : []), ...(acceptsModel ? ["model"] : [])];
  return [name, ...aliases.filter((field) => !Object.hasOwn(signature.options, field))];
}

/** Returns the value of an upload or a body. An index is relabeled if `settings` has the options for that. */
export function unwrapInput(
  { kind, value, isCounted }: ServerInput,
  { field, acceptsModel }: { field: string; acceptsModel: boolean | undefined },
  settings: Fields,
  job: Job,
): object {
  if (kind === "model" && !acceptsModel) throw new InputError(`${field} is a model, where a corpus is needed.`);
  return isFrequencyTable(value) && !isCounted && "label" in settings
    ? relabelTable(value, settings as CorpusSettings, job)
    : value;
}

/** A binary body is the first input that no field supplies. */
export async function parseCall(
  signature: Signature,
  { fields, bytes }: ParsedRequest,
  job: Job,
  loadUpload: UploadLoader,
): Promise<{ inputs: unknown[]; settings: Fields }> {
  const { options } = signature;
  const inputFields = signature.inputs.map((_, index) => getInputFieldNames(signature, index));
  const corpusKeys = Object.keys(options).filter((key) => isCorpusOption(options[key]) && Object.hasOwn(fields, key));
  const dataKeys = [...inputFields.flat(), ...corpusKeys];
  const settings: Fields = resolveOptions(
    options,
    Object.fromEntries(Object.entries(fields).filter(([key]) => !dataKeys.includes(key))),
  );

  /** A string is an id. Passed on to the analysis, it would be opened as a path. */
  const resolveCorpus = async (value: unknown, field: string, inputIndex = -1): Promise<object> => {
    if (typeof value === "string") {
      const upload = await loadUpload(value, inputIndex === 0 ? settings : undefined);
      return unwrapInput(upload, { field, acceptsModel: signature.inputs[inputIndex]?.acceptsModel }, settings, job);
    }
    if (value instanceof FormFiles) return value.texts;
    return validateInput(CORPUS_SCHEMA_NAMES.find((name) => name === field) ?? detectCorpusSchema(value), value, field);
  };
  for (const key of corpusKeys) settings[key] = await resolveCorpus(fields[key], key);

  const inputs: unknown[] = [];
  for (const [index, fieldNames] of inputFields.entries()) {
    const [field, duplicateField] = fieldNames.filter((name) => (fields[name] ?? undefined) !== undefined);
    const { kind, optional, replacedBy, multiple, acceptsModel } = signature.inputs[index];
    if (duplicateField)
      throw new HttpError(400, `${field} and ${duplicateField} name the same input. Send only one of them.`);
    const value = fields[field];
    if (field === fieldNames[0] && multiple && isListOfCorpora(value))
      inputs.push(await Array.fromAsync(value, (item, itemIndex) => resolveCorpus(item, `${field}[${itemIndex}]`)));
    else if (field)
      inputs.push(kind === "examples" ? validateInput(kind, value, field) : await resolveCorpus(value, field, index));
    else if (bytes) {
      inputs.push(
        kind === "examples"
          ? { content: bytes }
          : unwrapInput(
              await decodeInput(bytes, BODY_NAME, settings),
              { field: BODY_NAME, acceptsModel },
              settings,
              job,
            ),
      );
      bytes = undefined;
    } else if (optional || (replacedBy && settings[replacedBy])) inputs.push(undefined);
    else throw new HttpError(400, `The request needs ${formatList(fieldNames, "or")}. See /openapi.json.`);
  }
  if (bytes) throw new HttpError(400, "The body is an input, but the query already supplies every input. Remove one.");
  return { inputs, settings };
}
