// Files of the installed package.
import { version } from "../../utils/version.ts";
import { createPackageRequire } from "./package-root.ts";

let packageRequire: NodeJS.Require | null | undefined;

/** Returns the cached result of `createPackageRequire`. */
export function findPackageRequire(): NodeJS.Require | null {
  if (packageRequire === undefined) packageRequire = createPackageRequire();
  return packageRequire;
}

function getPackageRequire(specifier: string): NodeJS.Require {
  const require = findPackageRequire();
  if (require) return require;
  throw new Error(
    `Cannot load ${specifier}. Install burrows ${version} in a node_modules directory above this bundle.`,
  );
}

/** Returns the absolute path of `./dist/FILE`, or of a dependency's file. */
export function resolvePackageFile(specifier: string): string {
  return getPackageRequire(specifier).resolve(specifier);
}

/** Loads a dependency that reads data files beside its code, and so cannot be bundled. */
export function requireDependency(name: string): unknown {
  return getPackageRequire(name)(name);
}
