// Builds dist/. A step, which is a module in build/, runs only if one of its `sources` changed since its last run.
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Only a package needs type declarations. */
const needsDeclarations = process.argv.includes("--types");
/** Only the tests need the kernels with assertions. */
const needsAssertions = process.argv.includes("--assertions");

function getModificationTime(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  const childTimes = stats.isDirectory() ? readdirSync(path).map((name) => getModificationTime(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...childTimes);
}

async function runSteps(...names) {
  for (const name of names) {
    const stepPath = `scripts/build/${name}.js`;
    const { sources, build } = await import(`../${stepPath}`);
    const stampPath = `dist/.built/${name}`;
    if ([stepPath, ...sources].every((path) => getModificationTime(path) < getModificationTime(stampPath))) continue;
    await build();
    writeFileSync(stampPath, "");
  }
}

process.chdir(join(import.meta.dirname, ".."));
mkdirSync("dist/.built", { recursive: true });
await runSteps("unicode");
await Promise.all([
  needsAssertions && runSteps("assertions"),
  runSteps("kernels", "program", "library", "result-schemas", "demo", "code-cache"),
]);
if (needsDeclarations) await runSteps("declarations");
