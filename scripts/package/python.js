// Builds two wheels: one for any platform, which uses the Node on the PATH, and one that contains this Node.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { copyEngine } from "./engine.js";
import { generatePythonModule } from "./python-module.js";

/** The oldest systems on which the official builds of Node 26 run. */
const PLATFORM_TAGS = {
  "linux-x64": "manylinux_2_28_x86_64",
  "linux-arm64": "manylinux_2_28_aarch64",
  "darwin-x64": "macosx_14_0_x86_64",
  "darwin-arm64": "macosx_14_0_arm64",
  "win32-x64": "win_amd64",
  "win32-arm64": "win_arm64",
};

/** Returns the license beside the running Node, as in an official archive, or else this repository's copy of it. */
function findNodeLicense() {
  const nodeDirectory = dirname(process.execPath);
  const path = join(nodeDirectory, process.platform === "win32" ? "." : "..", "LICENSE");
  return existsSync(path) ? path : "clients/python/NODE-LICENSE.txt";
}

/** Throws if the running Node loads its engine or its libraries from the system, as those of package managers do. */
function assertNodeIsPortable() {
  const sharedKeys = Object.entries(process.config.variables).filter(
    ([key, value]) => key.startsWith("node_shared") && String(value) === "true",
  );
  if (sharedKeys.length > 0)
    throw new Error(`${process.execPath} needs shared libraries. Build the wheel with a Node from nodejs.org.`);
}

export async function writePackage({ outputDirectory, stagingDirectory, version }) {
  const packageDirectory = join(stagingDirectory, "src/burrows");
  const engineDirectory = join(packageDirectory, "_engine");
  cpSync("clients/python", stagingDirectory, { recursive: true, filter: (path) => basename(path) !== "__pycache__" });
  cpSync("LICENSE", join(stagingDirectory, "LICENSE"));
  writeFileSync(join(packageDirectory, "_generated.py"), await generatePythonModule(version));
  copyEngine(engineDirectory);

  const buildWheel = (platformTag) =>
    execFileSync(
      process.env.BURROWS_PYTHON ?? "python3",
      ["-m", "hatchling", "build", "-t", "wheel", "-d", outputDirectory],
      {
        cwd: stagingDirectory,
        env: { ...process.env, BURROWS_WHEEL_PLATFORM: platformTag },
        stdio: "pipe",
      },
    );
  buildWheel("");

  assertNodeIsPortable();
  cpSync(process.execPath, join(engineDirectory, process.platform === "win32" ? "node.exe" : "node"));
  cpSync(findNodeLicense(), join(engineDirectory, "NODE-LICENSE.txt"));
  buildWheel(PLATFORM_TAGS[`${process.platform}-${process.arch}`]);
}
