import type { ZipEntry } from "#platform";
import type { ErrorCode } from "../utils/errors.ts";
import type { SparseRows } from "../utils/typed-arrays.ts";

/** A text as results describe it. */
export interface TextInfo {
  /** Its path within the corpus, without the extension. */
  name: string;
  author: string | null;
  /** Equal for the texts of one work. To prevent leakage, these are never used as evidence for each other. */
  work: string;
  /** The other fields from the metadata, the name pattern or a header. */
  metadata?: Record<string, string>;
  /** If texts are held out by another column than their work, such as their author: its value. */
  group?: string;
}

/** Returns the name of the group of texts that are held out together with `text`. */
export function getHoldOutGroup(text: TextInfo): string {
  return text.group ?? text.work;
}

/** An in-memory text: a string, the bytes of a file, or tokens, which are counted unchanged. */
export type TextInput = { name: string; author?: string | null; work?: string; metadata?: Record<string, string> } & (
  | {
      text: string | Uint8Array;
      /** The bytes are a string in valid UTF-8, not a file. The Python and R packages use this to avoid two conversions. */
      isDecoded?: boolean;
    }
  | { tokens: readonly string[] }
);

/** A frequency table in the shape that `count` returns: a row of `counts` per text. */
export interface TableInput {
  texts: readonly (Partial<TextInfo> & {
    name: string;
    tokens?: number | null;
    totals?: Record<string, number> | undefined;
  })[];
  features: readonly string[];
  counts: readonly ArrayLike<number>[];
  /** The unit of the values, if the texts have no `tokens`. By default it is inferred from the values. */
  unit?: "counts" | "shares" | "percent" | undefined;
}

export interface ValueStats {
  rowSums: number[];
  isAllFinite: boolean;
  isAllInteger: boolean;
  hasNegatives: boolean;
}

export interface PackedRows extends ValueStats {
  /** Its values are a Uint32Array if all of them fit in one. */
  rows: SparseRows<Uint32Array | Float64Array>;
}

/** The table of a corpus. Reading `counts` may build a dense matrix, so prefer `getPackedRows`. */
export interface ValidatedTable extends TableInput {
  /** Whether it has the form in which stylo or `count` writes ranked features. */
  isPreranked: boolean;
  getPackedRows(this: void): PackedRows;
}

/** A symbol, so that no value parsed from JSON can be an `OpenedCorpus` and name paths to read. */
export const OPENED_CORPUS = Symbol("opened corpus");

export interface OpenedCorpus {
  [OPENED_CORPUS]: Corpus;
}

/** A path (of a directory, a file, an archive or a table), several paths, in-memory texts, or a table. */
export type CorpusInput = string | readonly string[] | readonly TextInput[] | TableInput | OpenedCorpus;

/** The labels of a text, by column name. An empty `author` means that the author is unknown. */
export type Fields = Record<string, string>;

/** Where the label of a text came from. */
export const LabelSource = {
  Metadata: "metadata",
  NamePattern: "namePattern",
  TeiHeader: "teiHeader",
  /** The other columns of a CSV or JSON Lines file with a text per row. */
  TextRow: "textRow",
  /** The attributes or comments at the start of a document in a tagged file. */
  DocumentHeader: "documentHeader",
  FrequencyTable: "frequencyTable",
  /** The fields of a `TextInput`. */
  Caller: "caller",
  FileName: "fileName",
  Directory: "directory",
} as const;
export type LabelSource = (typeof LabelSource)[keyof typeof LabelSource];

/** Why a file cannot be read. */
export interface ReadError {
  /** A clause without a period, such as "permission is denied". */
  reason: string;
  code: ErrorCode;
}

/**
 * What one thread reads: usually one text, but a file of rows or a nested archive contains many. It is plain data, which
 * the thread opens as a `ByteSource`.
 */
export type Source = {
  name: string;
  /** Its path within the corpus, with the extension. */
  file: string;
  /** In bytes. For tokens, an estimate of their size as text. */
  size: number;
  /** If set, it is read as texts even if it looks like a result, and its name does not prefix those of its documents. */
  isEntireCorpus?: boolean;
  /** The labels of an in-memory text. */
  fields?: Fields;
} & (
  | {
      kind: "file";
      path: string;
      /** The directory within which it may load the files that it links to. */
      rootDirectory?: string;
    }
  | { kind: "range"; path: string; offset: number; /** The result of `findMarkup`. */ markupName: string | undefined }
  | {
      kind: "member";
      archive: ArchiveLocation;
      entry: ZipEntry;
      /** The number of archives and gzip layers around it. */
      depth: number;
      /** The limit on its decompressed size, if it is itself compressed. */
      maxInflatedBytes: number;
      /** The members that it may link to, by name. */
      siblings?: ReadonlyMap<string, ZipEntry>;
      /** Its archive was found while reading, so the other members can no longer be withdrawn from the corpus. */
      isNested?: boolean;
    }
  | {
      kind: "bytes" | "string";
      content: Uint8Array;
      /** The in-memory files that it may link to, by name. */
      siblings?: ReadonlyMap<string, Uint8Array>;
    }
  | { kind: "tokens"; tokens: readonly string[] }
  | { kind: "unreadable"; error: ReadError }
);

export type ArchiveLocation = { path: string; size: number } | { content: Uint8Array };

export interface Listing {
  sources: Source[];
  /** The files that are skipped with a notice. */
  skippedFiles: string[];
}

export interface DocumentInfo {
  name: string;
  file: string;
  format: string;
  /** Null if the format determines it. */
  encoding: string | null;
  isEncodingGuessed?: boolean | undefined;
  /** The labels from its header, its row or the caller. */
  fields?: Fields | undefined;
  /** This may be set only while its chunks are read. */
  error?: ReadError;
  /** It is not a text, but a result of burrows or a table about the texts. */
  isSkipped?: boolean;
  /** Each is the start of a sentence, which is completed by a list of all the files that have it. */
  notices?: string[];
  /** The other files of the corpus that were read as parts of this one. */
  includedFiles?: string[];
}

/** A text to be counted: valid UTF-8 in chunks that end at ASCII whitespace, or tokens. */
export type Document =
  | { info: DocumentInfo; chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array> }
  | { info: DocumentInfo; tokens: readonly string[] };

/** Returns a buffer of at least `byteLength` bytes. It may be the memory that the previous call returned. */
export type BufferProvider = (byteLength: number) => Uint8Array;

export type Corpus =
  | { kind: "texts"; sources: Source[] }
  | { kind: "table"; table: ValidatedTable; texts: TextInfo[]; labelSources: LabelSource[] }
  | { kind: "index"; path: string; /** Its bytes, if it was read from a pipe. */ content?: Uint8Array | undefined };
