import { type ByteSource, freeBytes } from "#platform";
import { extractZipEntry, readZipDirectory } from "../../decoding/zip.ts";
import type { InflationBudget } from "../../limits.ts";

/** A document that consists of several files, such as DOCX or EPUB. Disposing of it frees the parts that were read. */
export interface Package extends Disposable {
  /** Returns `undefined` if there is no part at `path`. */
  readPart(this: void, path: string): Uint8Array | undefined;
}

/** Part names are compared without regard to case, as in Office's packages, or to Unicode form. */
function normalizePartName(name: string): string {
  return name.normalize().toLowerCase();
}

export async function openZipPackage(source: ByteSource, budget: InflationBudget): Promise<Package> {
  const entries = await readZipDirectory(source);
  const entryByName = new Map([
    ...entries.map((entry) => [normalizePartName(entry.name), entry] as const),
    ...entries.map((entry) => [entry.name, entry] as const),
  ]);
  const parts: Uint8Array[] = [];
  return {
    readPart(path) {
      const entry = entryByName.get(path) ?? entryByName.get(normalizePartName(path));
      if (!entry) return undefined;
      budget.consumeBytes(entry.size);
      parts.push(extractZipEntry(source, entry));
      return parts.at(-1);
    },
    [Symbol.dispose]() {
      // An uncompressed part may be a view of the source's memory.
      for (const part of parts) freeBytes(part, source.read(0, 0));
    },
  };
}
