// Writes the packages into release/, or the directory of --output: all of them, or those that the arguments name.
import { mkdirSync, mkdtempDisposableSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

/** Each is a module in package/ that exports `writePackage`. */
const PACKAGE_NAMES = ["npm", "python", "r"];

const { values, positionals } = parseArgs({ options: { output: { type: "string" } }, allowPositionals: true });
const unknownName = positionals.find((name) => !PACKAGE_NAMES.includes(name));
if (unknownName) throw new Error(`There is no package "${unknownName}". Name any of ${PACKAGE_NAMES.join(", ")}.`);

const projectDirectory = join(import.meta.dirname, "..");
const outputDirectory = resolve(values.output ?? join(projectDirectory, "release"));
process.chdir(projectDirectory);
mkdirSync(outputDirectory, { recursive: true });
const { version } = JSON.parse(readFileSync("package.json", "utf8"));

for (const name of positionals.length > 0 ? positionals : PACKAGE_NAMES) {
  const { writePackage } = await import(`./package/${name}.js`);
  using stagingDirectory = mkdtempDisposableSync(join(tmpdir(), "burrows-package-"));
  await writePackage({ outputDirectory, stagingDirectory: stagingDirectory.path, version });
}
for (const file of readdirSync(outputDirectory)) console.log(join(outputDirectory, file));
