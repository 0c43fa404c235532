import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { formatBytes } from "../utils/format.ts";
import { sum } from "../utils/lists.ts";
import type { CachedCounts, HostFunctions, Upload } from "./protocol/channel.ts";
import { HttpError } from "./protocol/http-error.ts";

/** An upload as clients see it. */
export interface UploadInfo {
  id: string;
  kind: Upload["kind"];
  bytes: number;
}

const getUploadInfo = ([id, { kind, value }]: [string, Upload]): UploadInfo => ({ id, kind, bytes: value.byteSize });

/** The corpora and models that requests use by id. Beyond `maxBytes`, the least recently used are evicted. */
export class UploadStore {
  readonly #maxBytes: number;
  readonly #pinnedUploads = new Map<string, Upload>();
  readonly #uploads: LRUCache<string, Upload>;
  /** The most recent counts of each corpus. */
  readonly #counts: LRUCache<string, CachedCounts>;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
    this.#counts = new LRUCache({ maxSize: maxBytes, sizeCalculation: ({ table }) => table.byteSize });
    this.#uploads = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: ({ value }) => value.byteSize,
      dispose: (_, id) => this.#counts.delete(id),
    });
  }

  get #unpinnedBytes(): number {
    return this.#maxBytes - sum(this.#pinnedUploads.values().map(({ value }) => value.byteSize));
  }

  /** With `pinnedId`, the upload has that id and is never evicted. */
  add(upload: Upload, pinnedId?: string): UploadInfo {
    const info = getUploadInfo([pinnedId ?? randomUUID(), upload]);
    if (info.bytes > this.#unpinnedBytes) {
      const cause = `${pinnedId ?? `This ${info.kind}`} takes ${formatBytes(info.bytes)}, and uploads may take ${formatBytes(this.#unpinnedBytes)}`;
      throw new HttpError(413, `${cause}. Send a smaller one, or raise the server's --max-uploads.`);
    }
    (pinnedId === undefined ? this.#uploads : this.#pinnedUploads).set(info.id, upload);
    this.#evictExcess();
    return info;
  }

  find(id: string): ReturnType<HostFunctions["findUpload"]> {
    const upload = this.#pinnedUploads.get(id) ?? this.#uploads.get(id);
    return upload && { ...upload, counts: this.#counts.get(id) };
  }

  cacheCounts(id: string, counts: CachedCounts): void {
    if (this.find(id)) this.#counts.set(id, counts);
    this.#evictExcess();
  }

  remove(kind: Upload["kind"], id: string): UploadInfo {
    const upload = this.find(id);
    if (upload?.kind !== kind) throw new HttpError(404, `No ${kind} has the id ${JSON.stringify(id.slice(0, 60))}.`);
    for (const store of [this.#pinnedUploads, this.#uploads, this.#counts]) store.delete(id);
    return getUploadInfo([id, upload]);
  }

  list(kind: Upload["kind"]): UploadInfo[] {
    const entries = [...this.#pinnedUploads, ...[...this.#uploads].reverse()];
    return entries.map(getUploadInfo).filter((info) => info.kind === kind);
  }

  /** Counts can be recomputed, so they are evicted first. */
  #evictExcess(): void {
    while (this.#uploads.calculatedSize + this.#counts.calculatedSize > this.#unpinnedBytes)
      if (!this.#counts.pop()) this.#uploads.pop();
  }
}
