// The routes. They are independent of the listener, which may be a port or any other connection that speaks HTTP.
import { ReadableStream } from "node:stream/web";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { methodNotAllowed } from "hono/method-not-allowed";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { version } from "../utils/version.ts";
import { admitRequests, type AppEnv, IDLE_TIMEOUT_MS } from "./admission.ts";
import { JobRunner, type JobThread, type ThreadScript } from "./job-runner.ts";
import type { Batch, FirstBatch, Upload } from "./protocol/channel.ts";
import { formatMentionsAsJson, HttpError, toErrorResponse } from "./protocol/http-error.ts";
import { JSON_TYPE, NDJSON_TYPE } from "./protocol/media-types.ts";
import { MB, type ServerSettings } from "./protocol/settings.ts";
import { UploadStore } from "./uploads.ts";

/** What depends on who can reach the listener. */
export interface AppPolicy {
  /** These run before every route, and throw an HttpError to reject the request. */
  guards: MiddlewareHandler<AppEnv>[];
  /** Receives the stack trace of each error that results in status 500. */
  onInternalError(this: void, stack: string): void;
  /** Each is a route under /v1/, which the script of the job threads answers. */
  operationNames: readonly string[];
  jobThread: ThreadScript;
  /** Returns the format that a request's Accept header selects. */
  negotiateFormat?(context: Context<AppEnv>, name: string): Promise<string>;
}

/** Clients reject headers much longer than this. */
const MAX_NOTICE_BYTES = 4000;
const COLLECTIONS = { corpora: "corpus", models: "model" } as const;
const ERROR_HEADERS: Record<number, Record<string, string>> = {
  401: { "www-authenticate": "Bearer" },
  429: { "retry-after": "1" },
  503: { connection: "close" },
};

/** Returns JSON in printable ASCII, which cannot inject headers. Notices that exceed MAX_NOTICE_BYTES are omitted. */
function formatNoticeHeader(notices: string[]): string {
  let byteCount = 0;
  const escapeCodeUnit = (codeUnit: string): string => `\\u${codeUnit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const jsonStrings = notices.map((notice) =>
    JSON.stringify(formatMentionsAsJson(notice)).replace(/[^ -~]/g, escapeCodeUnit),
  );
  return `[${jsonStrings.filter(({ length }) => (byteCount += length + 1) <= MAX_NOTICE_BYTES).join(",")}]`;
}

type ResponseBody = string | Uint8Array<ArrayBuffer> | ReadableStream;

function sendBody(
  context: Context<AppEnv>,
  body: ResponseBody,
  mediaType: string,
  status: ContentfulStatusCode = 200,
): Response {
  const notices = context.get("notices");
  return context.body(body as string, status, {
    "content-type": mediaType.startsWith("text/") ? `${mediaType}; charset=utf-8` : mediaType,
    "x-content-type-options": "nosniff",
    ...(notices?.size && { "burrows-notices": formatNoticeHeader([...notices]) }),
    ...ERROR_HEADERS[status],
  });
}

function sendJson(context: Context<AppEnv>, value: unknown, status?: ContentfulStatusCode): Response {
  return sendBody(context, `${JSON.stringify(value)}\n`, JSON_TYPE, status);
}

/** The thread encodes each batch while the previous one is sent, and so no faster than the client reads. */
async function* streamBatches(
  batch: Batch,
  thread: JobThread["rpc"],
  closeSignal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  while (!batch.isLast) {
    // The thread may then be running another job.
    if (closeSignal.aborted) return;
    const pendingBatch = thread.readBatch();
    pendingBatch.catch(() => {});
    yield new Uint8Array(batch.buffer);
    batch = await pendingBatch;
  }
  yield new Uint8Array(batch.buffer);
}

/** `pinnedUploads` are never evicted. Their keys are their ids. */
export function createApp(
  settings: ServerSettings,
  policy: AppPolicy,
  pinnedUploads: Map<string, Upload>,
): Hono<AppEnv> {
  const uploads = new UploadStore(settings.maxUploads * MB);
  for (const [id, upload] of pinnedUploads) uploads.add(upload, id);
  const jobRunner = new JobRunner(settings, policy.jobThread);

  function reportError(context: Context<AppEnv>, error: unknown): ReturnType<typeof toErrorResponse> {
    const response = toErrorResponse(error);
    if (response.status === 500 && !context.env.incoming.socket.destroyed)
      policy.onInternalError(response.stack ?? response.body.error);
    return response;
  }

  function sendError(context: Context<AppEnv>, error: unknown): Response {
    const { body, status } = reportError(context, error);
    return sendJson(context, body, status);
  }

  function runJob<Reply extends object>(
    context: Context<AppEnv>,
    startJob: (thread: JobThread["rpc"]) => Promise<Reply>,
    onLines = (_ndjson: string): void => {},
  ): Promise<Reply> {
    const notices = new Set<string>();
    context.set("notices", notices);
    const [findUpload, cacheCounts] = [uploads.find.bind(uploads), uploads.cacheCounts.bind(uploads)];
    const hostFunctions = { findUpload, cacheCounts, onLines, onNotice: notices.add.bind(notices) };
    return jobRunner.run(context.get("closeSignal"), hostFunctions, startJob);
  }

  async function sendResult(context: Context<AppEnv>, name: string): Promise<Response> {
    const acceptedFormat = await policy.negotiateFormat?.(context, name);
    const closeSignal = context.get("closeSignal");

    // The first line of NDJSON starts the response while the job is still running. The result or error follows the lines.
    const { promise: lineResponse, resolve: startLineResponse } = Promise.withResolvers<Response>();
    let lines: ReadableStreamDefaultController<Uint8Array> | undefined;
    const isOpen = (): boolean => !closeSignal.aborted;
    const sendLines = (ndjson: string): void => {
      if (!lines)
        startLineResponse(
          sendBody(context, new ReadableStream({ start: (controller) => (lines = controller) }), NDJSON_TYPE),
        );
      if (isOpen()) lines!.enqueue(Buffer.from(ndjson));
    };
    const startJob = async (thread: JobThread["rpc"]): Promise<FirstBatch & { thread: JobThread["rpc"] }> => ({
      ...(await thread.runAnalysis(context.get("jobRequest"), name, acceptedFormat)),
      thread,
    });
    const fullResponse = runJob(context, startJob, sendLines)
      .then(
        async ({ mediaType, thread, ...batch }) => {
          if (!lines && batch.isLast) return sendBody(context, new Uint8Array(batch.buffer), mediaType);
          const batches = streamBatches(batch, thread, closeSignal);
          if (!lines) return sendBody(context, ReadableStream.from(batches), mediaType);
          for await (const bytes of batches) if (isOpen()) lines.enqueue(bytes);
          return lineResponse;
        },
        (error: unknown) => {
          if (!lines) return sendError(context, error);
          sendLines(`${JSON.stringify(reportError(context, error).body)}\n`);
          return lineResponse;
        },
      )
      .finally(() => {
        context.env.incoming.setTimeout(IDLE_TIMEOUT_MS);
        if (isOpen()) lines?.close();
      });
    return Promise.race([lineResponse, fullResponse]);
  }

  const app = new Hono<AppEnv>();
  const admit = admitRequests(settings);
  const onMethodNotAllowed = (context: Context<AppEnv>, methods: string[]): never => {
    context.header("allow", methods.join(", "));
    throw new HttpError(405, `${context.req.path} takes ${methods.join(", ")}, not ${context.req.method}.`);
  };
  app.use(...policy.guards, methodNotAllowed({ app, onMethodNotAllowed }));
  app.onError((error, context) => sendError(context, error));
  app.notFound((context) =>
    sendError(
      context,
      new HttpError(404, `There is no route at ${context.req.path.slice(0, 100)}. See /openapi.json.`),
    ),
  );
  app.get("/health", (context) => sendJson(context, { version, ...jobRunner.load, memory: process.memoryUsage.rss() }));
  app.get("/openapi.json", async (context) =>
    sendJson(context, await (await import("./openapi.ts")).buildOpenApiDocument()),
  );
  for (const name of policy.operationNames) {
    const paths = new Set([`/v1/${name}`, `/v1/${name.replace("-", "/")}`]);
    app.on("POST", [...paths], admit, (context) => sendResult(context, name));
  }
  for (const [collection, kind] of Object.entries(COLLECTIONS)) {
    app.get(`/v1/${collection}`, (context) => sendJson(context, uploads.list(kind)));
    app.post(`/v1/${collection}`, admit, async (context) => {
      const upload = await runJob(context, (thread) => thread.createUpload(context.get("jobRequest"), kind));
      return sendJson(context, uploads.add(upload), 201);
    });
    app.delete(`/v1/${collection}/:id`, (context) => sendJson(context, uploads.remove(kind, context.req.param("id"))));
  }
  return app;
}
