// The engine as the Python and R packages contain it: the command's part of the npm package, with its dependencies.
import { execSync } from "node:child_process";
import { cpSync } from "node:fs";
import { basename, join, relative } from "node:path";

/** The library, and what only the build and the tests use. */
const UNUSED_DIST_PATTERN = /^dist.(\.|library|standalone|types|index\.js|arrays\.js|kernels\.debug)/;
const UNUSED_DEPENDENCY_FILE_PATTERN = /^\.|^node_modules$|\.(map|d\.[cm]?ts|png)$/;

/** Returns the directories of the runtime dependencies. None has native code, so they suit every platform. */
function listDependencyDirectories() {
  const packages = JSON.parse(execSync('npm query ".prod:not(.optional)"', { maxBuffer: 2 ** 26 }));
  // TypeScript is an optional peer of a dependency, for its types only.
  return packages.filter(({ name }) => !["burrows", "typescript"].includes(name)).map(({ location }) => location);
}

/** Copies the built engine to `directory`, where `node dist/private-server.cjs LANGUAGE` then starts it. */
export function copyEngine(directory) {
  const copyPath = (path, filter) => cpSync(path, join(directory, path), { recursive: true, filter });
  for (const file of ["package.json", "LICENSE"]) copyPath(file);
  copyPath("dist", (path) => !UNUSED_DIST_PATTERN.test(relative(".", path)));
  for (const path of listDependencyDirectories())
    copyPath(path, (file) => !UNUSED_DEPENDENCY_FILE_PATTERN.test(basename(file)));
}
