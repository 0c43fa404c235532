// Compiles every index.ts under assembly/ into one WebAssembly module, and writes it with its bindings as TypeScript.
import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { BindingGenerator } from "./kernel-bindings.js";

export const sources = ["assembly", "asconfig.json", "scripts/build/kernel-bindings.js"];

const BINDINGS_PATH = "src/engine/generated/kernels.ts";
export const KERNEL_BINARY_PATH = "src/engine/generated/kernel-binary.ts";

/** Compiles a target of asconfig.json, and returns the source of the bindings. */
export async function compileKernels(target) {
  const [asc, compiler, { default: binaryen }] = await Promise.all([
    import("assemblyscript/asc"),
    import("assemblyscript"),
    import("assemblyscript/binaryen"),
  ]);
  const generator = new BindingGenerator(compiler, binaryen);
  const entryPaths = globSync("assembly/**/index.ts").sort();
  const { error } = await asc.main([...entryPaths, "--target", target], {
    stderr: process.stderr,
    transforms: [generator],
  });
  if (error) throw error;
  return generator.source;
}

/** Writes a module whose default export returns the bytes of `wasmPath`. Embedded, they go wherever a bundler puts the code. */
export function embedBinary(wasmPath, modulePath) {
  const base64 = readFileSync(wasmPath, "base64");
  writeFileSync(modulePath, `export default (): Uint8Array<ArrayBuffer> => Uint8Array.fromBase64("${base64}");\n`);
}

export async function build() {
  const bindings = await compileKernels("release");
  mkdirSync(dirname(BINDINGS_PATH), { recursive: true });
  writeFileSync(BINDINGS_PATH, bindings);
  embedBinary("dist/kernels.wasm", KERNEL_BINARY_PATH);
}
