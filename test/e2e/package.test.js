// The package as users get it. These install from the registry, so they run only when BURROWS_INSTALL is set.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { describe, expect, test } from "vitest";
import { createTempDirectory, parseCsv, PROJECT_ROOT } from "../support/run.js";
import { toFiles, generateTexts } from "../support/synthetic.js";

const runProgram = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

const FLAGS = { segment: 20, mfw: "20:400:20", threads: 3 };
const PROGRAM = `
  import { sweep } from "burrows";
  let workerCount = 0;
  process.on("worker", () => workerCount++);
  const { rows } = await sweep("novels", ${JSON.stringify(FLAGS)});
  console.log(JSON.stringify({ workerCount, rows }));`;
const TYPED_PROGRAM = `
  import { sweep } from "burrows";
  const score: number = (await sweep("novels", { mfw: [100], keepCase: true })).rows[0].score;
  // @ts-expect-error
  await sweep("novels", { keepCase: "yes" });`;

function expectWorkingInstall(source) {
  const novels = Object.entries(toFiles(generateTexts())).map(([name, text]) => [`novels/${name}`, text]);
  const project = createTempDirectory({
    "package.json": "{}",
    "use.mjs": PROGRAM,
    "typed.mts": TYPED_PROGRAM,
    ...Object.fromEntries(novels),
  });
  runProgram(project, "npm", "install", "--prefer-offline", source);
  const flags = Object.entries(FLAGS).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const commandRows = parseCsv(runProgram(project, "npx", "--no", "--", "burrows", "sweep", "novels", ...flags));
  const { workerCount, rows } = JSON.parse(runProgram(project, process.execPath, "use.mjs"));
  expect([workerCount, commandRows.length]).toEqual([3, 180]);
  expect(rows).toMatchObject(commandRows);
  runProgram(
    project,
    join(PROJECT_ROOT, "node_modules/.bin/rolldown"),
    "use.mjs",
    "--platform",
    "node",
    "--file",
    "out/use.mjs",
  );
  expect(JSON.parse(runProgram(project, process.execPath, "out/use.mjs"))).toEqual({ workerCount, rows });
  expect(runProgram(project, "npx", "--no", "--", "burrows", "demo", "--report", "demo.html")).toContain("cosine");
  expect(
    runProgram(
      project,
      join(PROJECT_ROOT, "node_modules/.bin/tsc"),
      "--noEmit",
      "--strict",
      "--skipLibCheck",
      "--module",
      "nodenext",
      "typed.mts",
    ),
  ).toBe("");
}

describe.skipIf(!process.env.BURROWS_INSTALL)(
  "installed outside the checkout, the command, the library and a bundle of it sweep on several threads",
  { timeout: 300_000 },
  () => {
    test("from npm pack", () => {
      const directory = createTempDirectory();
      runProgram(PROJECT_ROOT, process.execPath, "scripts/build.js", "--types");
      runProgram(PROJECT_ROOT, "npm", "pack", "--ignore-scripts", "--pack-destination", directory);
      expectWorkingInstall(join(directory, readdirSync(directory)[0]));
    });

    test("from a git URL", () => expectWorkingInstall(`git+${pathToFileURL(PROJECT_ROOT).href}`));
  },
);
