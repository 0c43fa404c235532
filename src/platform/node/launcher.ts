// Starts the command or a worker from the V8 code cache that the build saved, since compiling takes longer than a small job.
//
// V8 accepts a cache for any source of the same length, and compares only part of its own version. Each cache file
// therefore starts with a key, which is followed by V8's cached data. The key is the script itself, with V8's version in a
// comment: it is compared sooner than node:crypto loads to hash it.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

// npm only warns about an older Node, which would then fail on the first feature that it lacks.
if (parseInt(process.versions.node) < 26)
  throw new Error(`burrows needs Node 26 or later, and this is Node ${process.versions.node}.`);

const KEY_PREFIX = Buffer.from(
  `/* ${process.versions.v8} */ (function (exports, require, module, __filename, __dirname) {`,
);
const KEY_SUFFIX = Buffer.from("\n}) // End of the cache key");

const programDirectory = `${import.meta.dirname}/program/`;
const requirePackage = createRequire(import.meta.filename);
const modules = new Map<string, { exports: unknown; script: Script; cacheKey: Buffer }>();

function readCodeCache(path: string, cacheKey: Buffer): Buffer | undefined {
  const cache = existsSync(path) ? readFileSync(path) : undefined;
  return cache?.subarray(0, cacheKey.length).equals(cacheKey) ? cache.subarray(cacheKey.length) : undefined;
}

/** Runs a CommonJS file of the bundled program once, and returns its exports. A relative `specifier` starts at dist/program/. */
export function loadModule(specifier: string): unknown {
  if (!specifier.startsWith("./")) return requirePackage(specifier);
  const filename = programDirectory + specifier.slice(2);
  let module = modules.get(filename);
  if (!module) {
    // The source is decoded once, because each copy on V8's heap brings the first full garbage collection forward.
    const cacheKey = Buffer.concat([KEY_PREFIX, readFileSync(filename), KEY_SUFFIX]);
    const script = new Script(cacheKey.toString(), {
      filename,
      cachedData: readCodeCache(`${filename}.v8`, cacheKey),
    });
    module = { exports: {}, script, cacheKey };
    modules.set(filename, module);
    script.runInThisContext()(module.exports, loadModule, module, filename, dirname(filename));
  }
  return module.exports;
}

/** For the build: saves the bytecode of every function that has run. */
export function saveCodeCache(): void {
  for (const [filename, { script, cacheKey }] of modules)
    writeFileSync(`${filename}.v8`, Buffer.concat([cacheKey, script.createCachedData()]));
}
