// The OpenAPI 3.1 document, derived from the registry, the schemas that validate requests, and the types of results.
import { readFileSync } from "node:fs";
import { toJsonSchema } from "@valibot/to-json-schema";
import type * as v from "valibot";
import { ANALYSIS_NAMES, type AnalysisName, loadAnalysis } from "../analyses/registry.ts";
import { figureOptions } from "../figures/options.ts";
import type { OptionSet } from "../options/options.ts";
import { resolvePackageFile } from "../platform/node/package-files.ts";
import { version } from "../utils/version.ts";
import { CORPUS_UPLOAD, getInputFieldNames, isCorpusOption, type Signature } from "./job/call.ts";
import { CORPUS_SCHEMA_NAMES, INPUT_SCHEMAS } from "./job/schemas.ts";
import type { ResponseCode } from "./protocol/http-error.ts";
import { BINARY_TYPES, FORM_TYPE, JSON_TYPE, loadMediaTypes } from "./protocol/media-types.ts";

type Schema = Record<string, unknown>;

/** A record, so that the compiler checks that no code is missing. */
const ERROR_CODES: Record<ResponseCode, [description: string, ...statuses: number[]]> = {
  UNKNOWN_OPTION: ["The analysis has no such option.", 400],
  INVALID_OPTION: ["An option has an invalid value.", 400],
  CONFLICTING_OPTIONS: ["Two options cannot be combined.", 400],
  INVALID_INPUT: ["The body or one of its inputs is invalid.", 400, 422],
  UNAUTHORIZED: ["The token is missing or wrong.", 401],
  FORBIDDEN: ["The Host or the Origin is not allowed.", 403],
  NOT_FOUND: ["There is no such route, or no upload with this id.", 404],
  METHOD_NOT_ALLOWED: ["The route does not accept this method.", 405],
  LIMIT_EXCEEDED: ["The body, the upload or the job exceeds a limit.", 413, 422],
  UNSUPPORTED_MEDIA_TYPE: ["The body is compressed, or its type is not supported.", 415],
  UNREADABLE_FILE: ["A file cannot be read.", 422],
  UNWRITABLE_FILE: ["A file cannot be written.", 422],
  CORRUPT_FILE: ["A file is truncated or corrupt.", 422],
  UNSUPPORTED_VERSION: ["A file has an unsupported format version.", 422],
  OUT_OF_MEMORY: ["The job needs too much memory.", 422],
  TIMEOUT: ["The job ran for too long.", 422],
  QUEUE_FULL: ["The queue is full.", 429],
  INTERNAL_ERROR: ["A worker crashed, or burrows has a bug.", 500],
  SHUTTING_DOWN: ["The server is shutting down.", 503],
};
const ERROR_ENTRIES = Object.entries(ERROR_CODES).map(([code, [description, ...statuses]]) => ({
  code,
  description,
  statuses,
}));
const ERROR_STATUSES = [...new Set(ERROR_ENTRIES.flatMap(({ statuses }) => statuses))];

const INTEGER = { type: "integer" };
const createSchemaRef = (name: string): Schema => ({ $ref: `#/components/schemas/${name}` });
const createObjectSchema = (properties: Schema): Schema => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});
const createJsonResponse = (description: string, schema: Schema): Schema => ({
  description,
  content: { [JSON_TYPE]: { schema } },
});
const ERROR_RESPONSES = Object.fromEntries(
  ERROR_STATUSES.map((status) => [status, { $ref: `#/components/responses/${status}` }]),
);

function buildErrorResponse(status: number): [number, Schema] {
  const entries = ERROR_ENTRIES.filter(({ statuses }) => statuses.includes(status));
  const schema = { ...createSchemaRef("error"), properties: { code: { enum: entries.map(({ code }) => code) } } };
  return [status, createJsonResponse(entries.map(({ description }) => description).join(" "), schema)];
}

function convertSchema(schema: v.GenericSchema): Schema {
  const { $schema: _dialect, ...jsonSchema } = toJsonSchema(schema, {
    target: "draft-2020-12",
    typeMode: "input",
    errorMode: "ignore",
  });
  return jsonSchema;
}

function buildOptionSchemas(options: OptionSet): Record<string, Schema> {
  const entries = Object.entries(options).map(([key, option]) => [
    key,
    {
      ...(isCorpusOption(option) ? createSchemaRef("corpus") : convertSchema(option.type.schema)),
      description: option.help,
      default: option.defaultValue,
    },
  ]);
  return Object.fromEntries(entries) as Record<string, Schema>;
}

/** Options and ids are fields of a JSON body, or query parameters if the body is binary. */
function buildRequestSchema(signature: Signature, extraOptions: Record<string, Schema> = {}): Schema {
  const isSchemaField = (field: string): boolean => CORPUS_SCHEMA_NAMES.some((schema) => schema === field);
  const fields = signature.inputs.flatMap(({ kind, multiple }, index) =>
    getInputFieldNames(signature, index).map((field) => {
      const inputSchemaName = multiple ? "corpora" : kind;
      return { field, kind, schemaName: isSchemaField(field) ? field : field === "model" ? "id" : inputSchemaName };
    }),
  );
  const options = { ...buildOptionSchemas(signature.options), ...extraOptions };
  const properties = {
    ...Object.fromEntries(fields.map(({ field, schemaName }) => [field, createSchemaRef(schemaName)])),
    ...options,
  };
  const idFields = fields
    .filter(({ field, kind }) => kind === "corpus" && !isSchemaField(field))
    .map(({ field }) => field);
  const createQueryParameter = (name: string, schema: Schema): Schema => {
    const isJson = schema.type === "object" || (schema.items as Schema | undefined)?.type === "object";
    return { name, in: "query", ...(isJson ? { content: { [JSON_TYPE]: { schema } } } : { schema }) };
  };
  return {
    parameters: [
      ...idFields.map((name) => createQueryParameter(name, createSchemaRef("id"))),
      ...Object.entries(options).map(([name, schema]) => createQueryParameter(name, schema)),
    ],
    requestBody: {
      content: {
        [JSON_TYPE]: { schema: { type: "object", properties, additionalProperties: false } },
        ...(idFields.length > 0 && {
          [FORM_TYPE]: { schema: { type: "object", additionalProperties: createSchemaRef("files") } },
        }),
        ...(fields.length > 0 && Object.fromEntries(BINARY_TYPES.map((type) => [type, {}]))),
      },
    },
  };
}

async function buildAnalysisPath(name: AnalysisName, resultSchema: Schema): Promise<[string, Schema]> {
  const analysis = await loadAnalysis(name);
  const mediaTypes = await loadMediaTypes(analysis);
  const format = { enum: [...mediaTypes.keys()], default: "json", description: "the format of the response" };
  const successResponse = {
    description: "The result, as the command writes it.",
    headers: {
      "Burrows-Notices": {
        description: "The notices that the command writes to standard error, as a JSON array.",
        schema: { type: "string" },
      },
    },
    content: {
      ...Object.fromEntries([...mediaTypes.values()].map((type) => [type, {}])),
      [JSON_TYPE]: { schema: resultSchema },
    },
  };
  const request = buildRequestSchema(analysis, {
    format,
    ...(analysis.loadReport && buildOptionSchemas(figureOptions)),
  });
  const responses = { 200: successResponse, ...ERROR_RESPONSES };
  return [`/v1/${name}`, { post: { operationId: name, summary: analysis.summary, ...request, responses } }];
}

function buildCollectionPaths(collection: string, summary: string, signature: Signature): Schema {
  const createOperation = (verb: string, summary: string, status: number, schema: Schema): Schema => ({
    operationId: `${verb}-${collection}`,
    summary,
    responses: { [status]: createJsonResponse("The id, and the memory that it takes.", schema), ...ERROR_RESPONSES },
  });
  const idParameter = { name: "id", in: "path", required: true, schema: createSchemaRef("id") };
  return {
    [`/v1/${collection}`]: {
      get: createOperation("list", `List the ${collection}.`, 200, {
        type: "array",
        items: createSchemaRef("receipt"),
      }),
      post: { ...createOperation("add", summary, 201, createSchemaRef("receipt")), ...buildRequestSchema(signature) },
    },
    [`/v1/${collection}/{id}`]: {
      delete: {
        ...createOperation("drop", "Delete an upload.", 200, createSchemaRef("receipt")),
        parameters: [idParameter],
      },
    },
  };
}

export async function buildOpenApiDocument(): Promise<Schema> {
  // The build derives these from the types in result-types.ts.
  const { analyses, schemas } = JSON.parse(
    readFileSync(resolvePackageFile("./dist/result-schemas.json"), "utf8"),
  ) as Record<string, Record<string, Schema>>;
  const healthResponse = createJsonResponse(
    "The numbers of running and waiting jobs, and the bytes of memory in use.",
    createObjectSchema({ version: { type: "string" }, running: INTEGER, waiting: INTEGER, memory: INTEGER }),
  );
  const errorCodes = ERROR_ENTRIES.map(({ code, description }) => ({ const: code, description }));
  return {
    openapi: "3.1.0",
    info: { title: "burrows", version },
    security: [{}, { token: [] }],
    paths: {
      ...Object.fromEntries(await Promise.all(ANALYSIS_NAMES.map((name) => buildAnalysisPath(name, analyses[name])))),
      ...buildCollectionPaths("corpora", "Store texts, a table or a saved index.", CORPUS_UPLOAD),
      ...buildCollectionPaths(
        "models",
        "Store a model file, or train a model and store it.",
        await loadAnalysis("train"),
      ),
      "/health": { get: { operationId: "health", responses: { 200: healthResponse } } },
    },
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: Object.fromEntries(ERROR_STATUSES.map(buildErrorResponse)),
      schemas: {
        ...Object.fromEntries(Object.entries(INPUT_SCHEMAS).map(([name, schema]) => [name, convertSchema(schema)])),
        id: { type: "string", description: "The id of an upload. It is never a path." },
        files: { type: "array", items: { type: "string", contentMediaType: "application/octet-stream" } },
        corpus: { anyOf: ["id", ...CORPUS_SCHEMA_NAMES].map(createSchemaRef) },
        corpora: { anyOf: [createSchemaRef("corpus"), { type: "array", items: createSchemaRef("corpus") }] },
        receipt: createObjectSchema({ id: createSchemaRef("id"), kind: { enum: ["corpus", "model"] }, bytes: INTEGER }),
        error: createObjectSchema({
          error: { type: "string" },
          code: { description: "The kind of failure. Messages may be reworded; codes are stable.", oneOf: errorCodes },
          option: {
            type: ["string", "null"],
            description: "The option that caused the error, or that would resolve it.",
          },
        }),
        ...schemas,
      },
    },
  };
}
