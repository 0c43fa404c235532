// A job thread, which does all the work of a request: parsing, the analysis, and encoding.
import { setMaxListeners } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import type { BirpcReturn } from "birpc";
import { loadAnalysis } from "../../analyses/registry.ts";
import { Engine } from "../../engine/engine.ts";
import { Job } from "../../engine/job.ts";
import { tableOptions, type TableSettings } from "../../features/options.ts";
import { isFrequencyTable, tabulate } from "../../features/tables/tabulate.ts";
import type { Tabulable } from "../../features/types.ts";
import { batchChunks } from "../../formats/batches.ts";
import type { Chunks } from "../../formats/view.ts";
import { getStoredKind } from "../../storage/container.ts";
import { concatBytes } from "../../utils/typed-arrays.ts";
import {
  type Batch,
  type HostFunctions,
  type JobRequest,
  type JobThreadFunctions,
  openChannel,
  type Upload,
} from "../protocol/channel.ts";
import { HttpError, toErrorResponse } from "../protocol/http-error.ts";
import { packValue, unpackValue } from "../protocol/packed-value.ts";
import { MB, type ServerSettings } from "../protocol/settings.ts";
import { type Fields, parseRequest } from "./body.ts";
import { CORPUS_UPLOAD, decodeInput, parseCall, type ServerInput } from "./call.ts";

/** Answers a request to `/v1/NAME`. `acceptedFormat` is the one that its Accept header selects. */
export type RequestHandler = (
  job: Job,
  request: JobRequest,
  name: string,
  acceptedFormat: string | undefined,
) => Promise<{ chunks: Chunks; mediaType: string }>;

let host: BirpcReturn<HostFunctions, JobThreadFunctions>;
let batches: Iterator<Uint8Array[], undefined> | undefined;
let nextBatch: Uint8Array[] | undefined;

/** With `counting`, uploaded texts are replaced by their counts, which the server caches for the last settings. */
export async function loadUpload(id: string, counting?: { settings: Fields; job: Job }): Promise<ServerInput> {
  const upload = await host.findUpload(id);
  if (!upload) {
    const quotedId = JSON.stringify(id.slice(0, 60));
    throw new HttpError(404, `No upload has the id ${quotedId}. Upload it (again); the server never opens a path.`);
  }
  const { kind, counts } = upload;
  const key = counting && JSON.stringify(Object.keys(tableOptions).map((option) => counting.settings[option]));
  if (counts && counts.key === key) return { kind, value: unpackValue(counts.table), isCounted: true };
  const value = unpackValue(upload.value);
  if (!counting || kind === "model" || isFrequencyTable(value)) return { kind, value };
  const table = await tabulate(value as Tabulable, counting.settings as TableSettings, counting.job);
  void host.cacheCounts.asEvent(id, { key: key!, table: packValue(table) });
  return { kind, value: table, isCounted: true };
}

/** Sends each value to the client now, as a line of JSON before the rest of the response. */
export function sendLines(values: object[]): void {
  void host.onLines.asEvent(values.map((value) => `${JSON.stringify(value)}\n`).join(""));
}

function readBatch(): Batch {
  const { buffer } = concatBytes(nextBatch!);
  nextBatch = batches!.next().value;
  if (!nextBatch) batches = undefined;
  return { buffer: buffer as ArrayBuffer, isLast: !nextBatch };
}

/** A model is uploaded as its file, or trained from the inputs and options of `train`. */
async function createUpload(job: Job, request: JobRequest, kind: Upload["kind"]): Promise<Upload> {
  const train = kind === "model" ? await loadAnalysis("train") : undefined;
  const { fields, bytes } = await parseRequest(request, train?.options ?? {});
  if (train && bytes && getStoredKind(bytes) === kind)
    return { kind, value: packValue((await decodeInput(bytes)).value) };
  const { inputs, settings } = await parseCall(train ?? CORPUS_UPLOAD, { fields, bytes }, job, (id) => loadUpload(id));
  return { kind, value: packValue(train ? await train.run(inputs, settings, job) : (inputs[0] as object)) };
}

/** Makes this thread run the jobs that its parent sends, one at a time. */
export function serveJobs(handleRequest: RequestHandler): void {
  const { threads, maxJob } = workerData as ServerSettings;
  const engine = new Engine({ threads, useCallingThread: true });
  const policy = { memoryLimit: { bytes: maxJob * MB, settingName: "this server's --max-job" } };
  let jobController = new AbortController();

  /** The error of `callback` is thrown as an ErrorResponse, which survives cloning. */
  const withJob = <T>(callback: (job: Job) => Promise<T>): Promise<T> => {
    const { signal } = (jobController = new AbortController());
    setMaxListeners(0, signal);
    const onNotice = (notice: string): void => void host.onNotice.asEvent(notice);
    return callback(new Job(engine, { signal, onNotice }, policy)).catch((error: unknown) =>
      Promise.reject(toErrorResponse(error)),
    );
  };

  host = openChannel<HostFunctions, JobThreadFunctions>(parentPort!, {
    runAnalysis: (...args) =>
      withJob(async (job) => {
        const { chunks, mediaType } = await handleRequest(job, ...args);
        batches = batchChunks(chunks);
        nextBatch = batches.next().value;
        return { ...readBatch(), mediaType };
      }),
    createUpload: (...args) => withJob((job) => createUpload(job, ...args)),
    readBatch,
    abortJob: () => jobController.abort(),
  });
  engine.prepare(Infinity);
}
