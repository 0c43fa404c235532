// The schemas of a request's inputs. Only their output reaches an analysis, and it is always data, never a path.
import * as v from "valibot";
import { wrapMatrixAsTable } from "../../corpus/tables/matrix.ts";
import { HttpError } from "../protocol/http-error.ts";

const labelSchemas = {
  name: v.pipe(v.string(), v.nonEmpty()),
  author: v.nullish(v.string()),
  work: v.optional(v.string()),
  metadata: v.optional(v.record(v.string(), v.union([v.string(), v.number(), v.boolean(), v.null()]))),
};
const matrixSchema = v.pipe(v.array(v.array(v.number())), v.nonEmpty());

export const INPUT_SCHEMAS = {
  texts: v.pipe(
    v.array(v.strictObject({ ...labelSchemas, text: v.optional(v.string()), tokens: v.optional(v.array(v.string())) })),
    v.nonEmpty(),
    v.description("Texts, each with its `text` or its list of `tokens`."),
  ),
  table: v.pipe(
    v.object({
      texts: v.array(
        v.object({
          ...labelSchemas,
          tokens: v.nullish(v.number()),
          totals: v.optional(v.record(v.string(), v.number())),
        }),
      ),
      features: v.array(v.string()),
      counts: matrixSchema,
      unit: v.optional(v.picklist(["counts", "shares", "percent"])),
    }),
    v.description("A frequency table, as `count` returns it."),
  ),
  matrix: v.pipe(
    matrixSchema,
    v.description("A row per text and a column per feature."),
    v.transform((rows) => wrapMatrixAsTable(rows)),
  ),
  examples: v.pipe(
    v.union([
      v.strictObject({
        rows: v.array(v.array(v.union([v.number(), v.string()]))),
        labels: v.optional(v.array(v.nullable(v.string()))),
      }),
      v.strictObject({ content: v.string(), name: v.optional(v.string()) }),
    ]),
    v.description("Rows of features with their labels, or the content of a TiMBL file."),
  ),
};

export type SchemaName = keyof typeof INPUT_SCHEMAS;

/** The schemas of a corpus. Each name is also a request field, as an alias of an analysis's last required input. */
export const CORPUS_SCHEMA_NAMES = ["texts", "table", "matrix"] as const;

export function detectCorpusSchema(value: unknown): SchemaName {
  if (!Array.isArray(value)) return "table";
  return Array.isArray(value[0]) ? "matrix" : "texts";
}

/** Whether a value is a list of ids, lists of texts or tables, and so neither one list of texts nor a matrix. */
export function isListOfCorpora(value: unknown): value is unknown[] {
  const [firstItem] = Array.isArray(value) ? (value as unknown[]) : [];
  return Array.isArray(firstItem)
    ? typeof firstItem[0] === "object"
    : typeof firstItem === "string" || "texts" in Object(firstItem);
}

/** Returns the validated value. The error gives the path of the first invalid item, starting with `field`. */
export function validateInput(schemaName: SchemaName, value: unknown, field: string): object {
  const result = v.safeParse(INPUT_SCHEMAS[schemaName], value, { abortEarly: true });
  if (result.success) return result.output;
  const [{ path = [], message }] = result.issues;
  const itemPath = path.map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
  throw new HttpError(400, `${`${field}${itemPath} is invalid. ${message}`.slice(0, 200)}. See /openapi.json.`);
}
