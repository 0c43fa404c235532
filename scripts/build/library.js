// Builds the library as ES modules, in two forms that the package's `exports` choose between:
//
//   dist/*.js           Split into chunks that load on first use. For Node itself, which alone sets "node-addons".
//   dist/standalone/    One file with the dependencies and no dynamic import. For bundlers, whatever their settings.
import { realpathSync, rmSync, writeFileSync } from "node:fs";
import { BUNDLE_SOURCES, collectLicenses, SHARED_CHUNKS, isExternal, OUTPUT_OPTIONS } from "./bundling.js";

export const sources = BUNDLE_SOURCES;

const ENTRIES = { index: "src/api/index.ts", arrays: "src/api/arrays.ts" };

/** The entry points share one bundle, so that `Engine` and the error classes are the same in both. */
const COMBINED_ENTRY_ID = "\0combined-entry";
const combinedEntryPlugin = {
  name: "combined-entry",
  resolveId: (id) => (id === COMBINED_ENTRY_ID ? id : null),
  load: (id) =>
    id === COMBINED_ENTRY_ID
      ? Object.values(ENTRIES)
          .map((path) => `export * from ${JSON.stringify(realpathSync(path))};`)
          .join("\n")
      : null,
};

export async function build() {
  const rolldown = await import("rolldown");
  const options = { platform: "node", checks: { ineffectiveDynamicImport: false } };
  for (const directory of ["dist/library", "dist/standalone"]) rmSync(directory, { recursive: true, force: true });
  const chunked = await rolldown.build({
    ...options,
    input: ENTRIES,
    external: isExternal,
    output: {
      ...OUTPUT_OPTIONS,
      dir: "dist",
      chunkFileNames: "library/[name].js",
      codeSplitting: { groups: SHARED_CHUNKS },
    },
  });
  const standalone = await rolldown.build({
    ...options,
    input: COMBINED_ENTRY_ID,
    plugins: [combinedEntryPlugin],
    output: { ...OUTPUT_OPTIONS, file: "dist/standalone/library.js", codeSplitting: false },
  });
  for (const { name, exports } of chunked.output.filter((chunk) => chunk.isEntry))
    writeFileSync(`dist/standalone/${name}.js`, `export { ${exports.join(", ")} } from "./library.js";\n`);
  writeFileSync("dist/standalone/THIRD-PARTY-LICENSES.txt", collectLicenses(standalone.output));
}
