/** Worker threads that run the default export of `src/worker/main.ts`. */
export interface WorkerPool {
  /** Sends each request to a worker by structured clone. */
  submit(requests: readonly unknown[]): Submission;
  close(): Promise<void>;
}

export interface Submission {
  /** One per request. A promise rejects if its worker dies. */
  responses: Promise<unknown>[];
  /** Terminates and replaces the workers that still run one of the requests after `delayMs`. */
  terminate(delayMs: number): void;
}

/** Random access to the bytes of a file, an upload or an archive member. It belongs to one thread. */
export interface ByteSource {
  /** A path or a file name, for messages and for format detection. */
  name: string;
  size: number;
  /**
   * Returns `length` bytes from `offset`, or fewer at the end. By default it returns all bytes. They are written to the
   * start of `target` if that is passed, and may otherwise be a view of the source's memory.
   */
  read(offset?: number, length?: number, target?: Uint8Array): Uint8Array;
  /** A faster way to read all of a large source, if it has one. The bytes start at `byteOffset` in their ArrayBuffer. */
  readInParallel?(byteOffset?: number): Promise<Uint8Array>;
}

export interface DirectoryEntry {
  name: string;
  isFile(): boolean;
  isSymbolicLink(): boolean;
}

/** The fields of `fs.Stats` that are used. */
export interface PathStats {
  size: number;
  dev: number;
  ino: number;
  mtimeMs: number;
  isFile(): boolean;
  isDirectory(): boolean;
}

/** Named as in the Compression Streams standard: "deflate" has zlib's header and checksum, and "deflate-raw" has neither. */
export type CompressionFormat = "gzip" | "deflate" | "deflate-raw" | "zstd";

/** A regular file in a zip archive. It is plain data, with which any thread can decompress the member. */
export interface ZipEntry {
  name: string;
  /** The bytes of `name`, if they are not Unicode. `name` then reads them as code page 437. */
  legacyName?: Uint8Array;
  /** The position of its compressed data in the archive. */
  dataOffset: number;
  compressedSize: number;
  size: number;
  compressionMethod: number;
  isEncrypted: boolean;
  crc32: number;
}

export interface FileDigest {
  bytes: number;
  sha256: string;
}

/** One read of a file of `size` bytes. It has a `digest` if it covered the whole file, and otherwise a `version`. */
export interface FileRead {
  path: string;
  size: number;
  digest?: FileDigest;
  version?: string;
}
