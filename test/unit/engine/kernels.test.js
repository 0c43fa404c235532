import { expect, test } from "vitest";
import { getKernelModule } from "../../../src/engine/workspace.ts";

test("the kernels have assertions in the project that is named for them, and only there", ({ task }) => {
  const canAbort = WebAssembly.Module.imports(getKernelModule()).some(({ name }) => name === "abort");
  expect(canAbort).toBe(task.file.projectName === "assertions");
});
