// The files that a document refers to. They are loaded only from the corpus's own directory, archive or list
// of in-memory files.
import { decodeUtf8, encodeUtf8, getRealPath, resolvePath, statPath } from "#platform";
import { createFileSource } from "../../../storage/byte-sources.ts";
import { LimitError } from "../../../utils/errors.ts";
import { formatBytes } from "../../../utils/format.ts";
import { isUtf8Text } from "../../decoding/encoding.ts";
import { decodeHead, findByteOrderMark, findDeclaredEncoding } from "../../decoding/signatures.ts";
import { extractZipEntry, openArchive } from "../../decoding/zip.ts";
import { MAX_LINKED_BYTES } from "../../limits.ts";
import type { Source } from "../../types.ts";

/** Returns a file as UTF-8, or `undefined` if it is not available. `path` is relative to the document's directory. */
export type TextLoader = (path: string) => Uint8Array | undefined;

/** A URL with a scheme, or a path from the root or a drive. */
const ABSOLUTE_PATTERN = /^([a-z][a-z\d+.-]*:|\/)/i;
/** Each load counts as at least this size, so that the limit on their size also limits their number. */
const MIN_LOAD_BYTES = 2 ** 12;

/** Unlike `decodeURIComponent`, this accepts malformed escapes. */
function decodePercentEscapes(uri: string): string {
  return uri.replace(/(%[\da-f]{2})+/gi, (escapes) => decodeUtf8(Uint8Array.fromHex(escapes.replaceAll("%", ""))));
}

function resolveRelativePath(basePath: string, path: string): string {
  const segments: string[] = [];
  for (const segment of [...basePath.split("/").slice(0, -1), ...path.split("/")]) {
    if (segment === ".." && (segments.at(-1) ?? "..") !== "..") segments.pop();
    else if (segment !== "." && segment !== "") segments.push(segment);
  }
  return segments.join("/");
}

/** Resolves the URL `href` against the directory of the file at `basePath`. An absolute one stays absolute. */
export function resolveHref(basePath: string, href: string): string {
  const path = decodePercentEscapes(href).replaceAll("\\", "/");
  return ABSOLUTE_PATTERN.test(path) ? path : resolveRelativePath(basePath, path);
}

/** Returns the size of the regular file at `path`, if it is inside `rootDirectory` once all links are resolved. */
function getConfinedSize(path: string, rootDirectory: string): number | undefined {
  try {
    const stats = statPath(path);
    const isInside = getRealPath(path).startsWith(getRealPath(rootDirectory).replace(/\/?$/, "/"));
    return isInside && stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

export class LinkedFiles {
  /** The paths within the corpus of the files that `includeText` has loaded. */
  readonly includedFiles = new Set<string>();
  readonly #source: Source;
  #loadedBytes = 0;

  constructor(source: Source) {
    this.#source = source;
  }

  get isEnabled(): boolean {
    return "siblings" in this.#source || "rootDirectory" in this.#source;
  }

  /** Why `includeText` returned nothing, as a relative clause. */
  get failureReason(): string {
    return this.#canInclude()
      ? "which cannot be found inside the corpus's directory or archive"
      : "which is opened only for an .xml file that is not compressed, piped or in a nested archive";
  }

  /** `path` is relative to the directory of the source. */
  loadFile(path: string): Uint8Array | undefined {
    const source = this.#source;
    if (ABSOLUTE_PATTERN.test(path)) return undefined;
    if (source.kind === "member") {
      const entry = source.siblings?.get(resolveRelativePath(source.entry.name, path));
      if (entry) this.#consumeBytes(entry.size);
      return entry && extractZipEntry(openArchive(source.archive), entry);
    }
    if (source.kind === "bytes") {
      const content = source.siblings?.get(resolveRelativePath(source.file, path));
      if (content) this.#consumeBytes(content.length);
      return content;
    }
    if (source.kind !== "file" || source.rootDirectory === undefined) return undefined;
    const fullPath = resolvePath(source.path).replace(/[^/]*$/, "") + path;
    const size = getConfinedSize(fullPath, source.rootDirectory);
    if (size === undefined) return undefined;
    this.#consumeBytes(size);
    return createFileSource(fullPath, size).read();
  }

  /** A `TextLoader` for XML, whose parser cannot wait for a detector. XML must declare any other encoding than UTF-8. */
  includeText(path: string): Uint8Array | undefined {
    const bytes = this.#canInclude() ? this.loadFile(path) : undefined;
    if (!bytes) return undefined;
    this.includedFiles.add(resolveRelativePath(this.#source.file, path)).delete(this.#source.file);
    const head = decodeHead(bytes);
    const encoding = isUtf8Text(bytes) ? undefined : (findByteOrderMark(head) ?? findDeclaredEncoding(head));
    return encodeUtf8(new TextDecoder(encoding, { fatal: true }).decode(new Uint8Array(bytes)));
  }

  #canInclude(): boolean {
    return this.isEnabled && !("isNested" in this.#source);
  }

  #consumeBytes(byteCount: number): void {
    if ((this.#loadedBytes += Math.max(byteCount, MIN_LOAD_BYTES)) <= MAX_LINKED_BYTES) return;
    throw new LimitError(`the files that it includes exceed the limit of ${formatBytes(MAX_LINKED_BYTES)}. Split it`);
  }
}
