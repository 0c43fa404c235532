// Finds the installed package by name, not by a relative path, because a bundler may have moved this code.
import { version } from "../../utils/version.ts";

/** Returns a `require` that resolves from the package's root, or null if this version is not installed within reach. */
export function createPackageRequire(): NodeJS.Require | null {
  const { createRequire } = process.getBuiltinModule("node:module");
  try {
    const manifestPath = createRequire(import.meta.filename ?? process.argv[1]).resolve("burrows/package.json");
    const require = createRequire(manifestPath);
    return (require(manifestPath) as { version: string }).version === version ? require : null;
  } catch {
    return null;
  }
}
