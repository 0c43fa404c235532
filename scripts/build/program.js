// Bundles the command and the worker into dist/program/, as CommonJS, which the launcher can start from a code cache.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { BUNDLE_SOURCES, collectLicenses, SHARED_CHUNKS, isExternal, OUTPUT_OPTIONS } from "./bundling.js";
import { KERNEL_BINARY_PATH } from "./kernels.js";

export const sources = BUNDLE_SOURCES;

/** The readers' libraries are bundled so that each thread starts them from the code cache, in a fraction of the time. */
const CACHED_DEPENDENCIES = ["entities", "iconv-lite", "jschardet", "papaparse", "sax"];

/** Each becomes dist/NAME.cjs. */
const ENTRIES = {
  cli: "src/cli/commands/main.ts",
  worker: "src/worker/main.ts",
  "job-thread": "src/server/job/main.ts",
  "private-server": "src/private-server/main.ts",
  "private-job-thread": "src/private-server/job/main.ts",
};

/** Piscina starts each thread from a file named worker.js beside its own, and expects that to be CommonJS. */
async function bundlePiscina(rolldown) {
  const mainPath = createRequire(import.meta.url).resolve("piscina");
  const bundleFile = (input, name) =>
    rolldown.build({
      input,
      platform: "node",
      // Piscina needs it only to lower the threads' priority, which burrows does not ask for.
      external: "@napi-rs/nice",
      output: { file: `dist/program/piscina/${name}`, format: "cjs", codeSplitting: false },
    });
  await bundleFile(join(mainPath, "../worker.js"), "worker.js");
  writeFileSync("dist/program/piscina/package.json", '{ "type": "commonjs" }\n');
  return (await bundleFile(mainPath, "index.cjs")).output;
}

/** Replaces the embedded kernels by a read of dist/kernels.wasm, which is faster than parsing and decoding them. */
const kernelFilePlugin = {
  name: "kernel-file",
  load: (id) =>
    id === resolve(KERNEL_BINARY_PATH)
      ? 'export default () => require("node:fs").readFileSync(`${__dirname}/../kernels.wasm`);'
      : null,
};

/** The program is always inside its package, so it need not search for that by name before it starts a worker. */
const packageRootPlugin = {
  name: "package-root",
  load: (id) =>
    id === resolve("src/platform/node/package-root.ts")
      ? 'export const createPackageRequire = () => require("node:module").createRequire(`${__dirname}/../../package.json`);'
      : null,
};

export async function build() {
  const rolldown = await import("rolldown");

  const bundleEntries = (input, dir) =>
    rolldown.build({
      input,
      platform: "node",
      // A module in a shared chunk may also be imported dynamically.
      checks: { ineffectiveDynamicImport: false },
      external: (specifier) => isExternal(specifier) && !CACHED_DEPENDENCIES.includes(specifier.split("/")[0]),
      plugins: [kernelFilePlugin, packageRootPlugin],
      output: {
        ...OUTPUT_OPTIONS,
        dir,
        format: "cjs",
        codeSplitting: { groups: SHARED_CHUNKS },
        dynamicImportInCjs: false,
        entryFileNames: "[name].cjs",
        chunkFileNames: "[name].cjs",
      },
    });
  rmSync("dist/program", { recursive: true, force: true });
  const { output } = await bundleEntries(ENTRIES, "dist/program");
  writeFileSync("dist/THIRD-PARTY-LICENSES.txt", collectLicenses([...output, ...(await bundlePiscina(rolldown))]));
  await bundleEntries({ launcher: "src/platform/node/launcher.ts" }, "dist");
  for (const name of [...Object.keys(ENTRIES), "piscina"]) {
    const path = name === "piscina" ? "piscina/index" : name;
    // Each entry point contains the launcher, so that Node's loader reads one file fewer.
    const launcher = readFileSync("dist/launcher.cjs", "utf8");
    const script = `#!/usr/bin/env node\n${launcher}\nmodule.exports = loadModule("./${path}.cjs");\n`;
    writeFileSync(`dist/${name}.cjs`, script, { mode: 0o755 });
  }
}
