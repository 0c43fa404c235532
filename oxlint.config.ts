import { readdirSync } from "node:fs";
import { defineConfig, type OxlintOverride } from "oxlint";

/** The directories of src/ and assembly/, from the top. Imports point only down this list, or to `#platform`. */
const LAYERS = [
  "private-server",
  "cli",
  "worker",
  "server",
  "api",
  "platform",
  "analyses",
  "figures",
  "formats",
  "classifiers",
  "measures",
  "clustering",
  "features",
  "corpus",
  "matrix",
  "storage",
  "options",
  "engine",
  "utils",
];

const ANALYSIS_NAMES = readdirSync(`${import.meta.dirname}/src/analyses`, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== "shared")
  .map(({ name }) => name);

/** Forbids the files in `directory` to import from a higher layer, or anything that `extraPatterns` match. */
function restrictImports(directory: string, ...extraPatterns: { regex: string; message: string }[]): OxlintOverride {
  const [layer] = directory.split("/");
  const higherLayers = LAYERS.slice(0, LAYERS.indexOf(layer));
  const upward = {
    regex: `^(\\.\\./)+(${higherLayers.join("|")})/`,
    message: `${layer}/ may import only lower layers.`,
  };
  return {
    files: [`src/${directory}/**`, `assembly/${directory}/**`],
    rules: { "no-restricted-imports": ["error", { patterns: [upward, ...extraPatterns] }] },
  };
}

/** The analysis `measures` is left out, since a relative path to the layer of that name looks the same. */
const otherAnalysis = {
  regex: `^(\\.\\./)+(registry\\.ts|(${ANALYSIS_NAMES.filter((name) => !LAYERS.includes(name)).join("|")})/)`,
  message: "What two analyses use belongs in analyses/shared/.",
};

export default defineConfig({
  plugins: ["typescript", "unicorn", "oxc", "import", "vitest"],
  options: { typeAware: true },
  categories: { correctness: "error" },
  rules: {
    eqeqeq: "error",
    "prefer-const": "error",
    "import/no-cycle": "error",
    "typescript/no-explicit-any": "error",
    "typescript/explicit-function-return-type": ["error", { allowExpressions: true }],
    "vitest/require-mock-type-parameters": "off",
    "vitest/expect-expect": ["error", { assertFunctionNames: ["expect", "expect*"] }],
    "vitest/valid-expect": ["error", { maxArgs: 2 }],
  },
  overrides: [
    ...LAYERS.slice(1).map((layer) => restrictImports(layer)),
    restrictImports("analyses/*", otherAnalysis),
    {
      files: ["src/**"],
      rules: { "import/no-nodejs-modules": "error", "no-restricted-globals": ["error", "Buffer", "process"] },
    },
    {
      files: ["src/{private-server,cli,server,platform/node}/**"],
      rules: { "import/no-nodejs-modules": "off", "no-restricted-globals": "off" },
    },
    { files: ["assembly/**"], rules: { eqeqeq: "off", "no-loss-of-precision": "off" } },
    { files: ["test/**", "**/*.js"], rules: { "typescript/explicit-function-return-type": "off" } },
  ],
});
