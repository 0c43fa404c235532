import { join } from "node:path";
import { defineConfig } from "vitest/config";

/** The tests that run a second time, on the kernels with assertions. `.ci/run` widens them to every unit test. */
const ASSERTION_TESTS = process.env.BURROWS_ASSERTION_TESTS ?? "test/unit/**/*kernels.test.js";

export default defineConfig({
  test: {
    setupFiles: ["test/support/setup.js"],
    // Node itself loads the built library, as it does for a user's program.
    server: { deps: { external: [/\/dist\/.*\.js$/] } },
    // Test files share a process, so that modules are loaded and optimized once. A test must not change global state.
    isolate: false,
    // The default leaves a core for the main process, which is almost idle.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "release", include: ["test/**/*.test.js"] } },
      {
        extends: true,
        test: { name: "assertions", include: [ASSERTION_TESTS] },
        resolve: { alias: { "./generated/kernel-binary.ts": join(import.meta.dirname, "dist/kernels.debug.ts") } },
      },
    ],
  },
  ssr: { resolve: { conditions: ["node-addons", "node"] } },
});
