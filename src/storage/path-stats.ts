import { type PathStats, statPath } from "#platform";

/** Returns `undefined` on any error, which a later read or write of `path` reports. */
export function findPathStats(path: string): PathStats | undefined {
  try {
    return statPath(path);
  } catch {
    return undefined;
  }
}

/** Whether `path` is a directory or a regular file. A pipe can be read only once. */
export function isRereadable(path: string): boolean {
  const stats = findPathStats(path);
  return stats !== undefined && (stats.isDirectory() || stats.isFile());
}

export function isSameFile(a: PathStats, b: PathStats): boolean {
  return a.ino === b.ino && a.dev === b.dev && a.size === b.size && a.mtimeMs === b.mtimeMs;
}
