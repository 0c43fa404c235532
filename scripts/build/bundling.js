// What the bundles of the command and of the library have in common.
import { readdirSync, readFileSync, realpathSync } from "node:fs";

/** These dependencies are bundled, like the devDependencies that src/ imports, because most runs load them. */
const BUNDLED_DEPENDENCIES = ["valibot", "@assemblyscript/loader", "pure-rand"];

export const BUNDLE_SOURCES = ["src", "package.json", "scripts/build/bundling.js"];

/** V8 parses ASCII faster, into half the memory. Names and line breaks are kept for stack traces. */
export const OUTPUT_OPTIONS = {
  minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
  comments: { jsdoc: false },
};

/** Returns a chunk of the modules at `paths` and their static imports, which load faster as one file than as forty. */
function defineChunk(name, priority, paths) {
  const moduleIds = paths.map((path) => realpathSync(path));
  return { name, priority, test: (id) => moduleIds.includes(id) };
}

/** Nearly every run needs `core`. A worker can start to count before it loads `measures`, and `count` never loads it. */
export const SHARED_CHUNKS = [
  defineChunk("core", 2, [
    "src/analyses/registry.ts",
    "src/engine/engine.ts",
    "src/engine/job.ts",
    "src/features/tables/tabulate.ts",
    "src/features/select.ts",
  ]),
  defineChunk("output", 1, ["src/analyses/shared/output/encoders.ts", "src/formats/batches.ts"]),
  defineChunk("measures", 0, ["src/analyses/sweep/index.ts", "src/analyses/sweep/view.ts"]),
];

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const externalNames = Object.keys(dependencies).filter((name) => !BUNDLED_DEPENDENCIES.includes(name));

/** Whether an import specifier is loaded from node_modules at run time. */
export function isExternal(specifier) {
  return externalNames.some((name) => specifier === name || specifier.startsWith(`${name}/`));
}

/** Returns the license texts of every package that has code in `chunks`. */
export function collectLicenses(chunks) {
  const matches = chunks
    .flatMap((chunk) => chunk.moduleIds ?? [])
    .map((id) => /^.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(id));
  const notices = [...new Map(matches.filter(Boolean))].map(([directory, name]) => {
    const files = readdirSync(directory).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const { license } = JSON.parse(readFileSync(`${directory}/package.json`, "utf8"));
    return [`${name} (${license})`, ...files.map((file) => readFileSync(`${directory}/${file}`, "utf8"))].join("\n\n");
  });
  return notices.sort().join(`\n${"-".repeat(80)}\n`);
}
