// The calls between the thread that serves HTTP and a job thread.
import type { MessagePort, Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import type { PackedValue } from "./packed-value.ts";

/** A corpus (texts or a table of any kind) or a trained model. */
export interface Upload {
  kind: "corpus" | "model";
  value: PackedValue;
}

/** The counts of an uploaded corpus. `key` identifies their settings. */
export interface CachedCounts {
  key: string;
  table: PackedValue;
}

export interface JobRequest {
  query: string;
  contentType: string;
  /** The body. */
  buffer: ArrayBuffer;
}

/** About a megabyte of a response. */
export interface Batch {
  buffer: ArrayBuffer;
  isLast: boolean;
}

export interface FirstBatch extends Batch {
  mediaType: string;
}

export interface JobThreadFunctions {
  /** Returns the first batch of the result, in the request's `format` or else in `acceptedFormat`. */
  runAnalysis(request: JobRequest, name: string, acceptedFormat: string | undefined): Promise<FirstBatch>;
  readBatch(): Batch;
  createUpload(request: JobRequest, kind: Upload["kind"]): Promise<Upload>;
  abortJob(): void;
}

/** What a job can ask of the server, or tell its client. */
export interface HostFunctions {
  findUpload(id: string): (Upload & { counts: CachedCounts | undefined }) | undefined;
  cacheCounts(id: string, counts: CachedCounts): void;
  onNotice(notice: string): void;
  onLines(ndjson: string): void;
}

/** The `buffer` of an argument or a result is transferred, not copied. */
export function openChannel<Remote extends object, Local extends object>(
  port: Worker | MessagePort,
  functions: Local,
): BirpcReturn<Remote, Local> {
  const listBuffers = (message: object): ArrayBuffer[] =>
    Object.values(message)
      .flat()
      .flatMap((value?: Partial<Batch>) => value?.buffer ?? []);
  return createBirpc<Remote, Local>(functions, {
    post: (message: object) => port.postMessage(message, listBuffers(message)),
    on: (listener) => void port.on("message", listener),
    timeout: -1,
  });
}
