// Builds the R source package. It contains the engine, and uses the user's Node.
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { copyEngine } from "./engine.js";
import { generateRFiles } from "./r-module.js";

export async function writePackage({ outputDirectory, stagingDirectory, version }) {
  const packageDirectory = join(stagingDirectory, "burrows");
  cpSync("clients/r", packageDirectory, { recursive: true });
  const description = `Version: ${version}\nPackaged: ${new Date().toISOString()}; burrows\n`;
  const additions = { DESCRIPTION: description, ...(await generateRFiles()) };
  for (const [path, text] of Object.entries(additions)) appendFileSync(join(packageDirectory, path), text);
  copyEngine(join(packageDirectory, "inst/engine"));

  // `R CMD build` would drop every directory whose name ends in "old", such as that of the bold font.
  execFileSync("tar", ["-czf", join(outputDirectory, `burrows_${version}.tar.gz`), "burrows"], {
    cwd: stagingDirectory,
    // Otherwise macOS adds a file of extended attributes for each file.
    env: { ...process.env, COPYFILE_DISABLE: "1" },
  });
}
