// Formulas as data: in JSON files, in parts and in requests.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createTempDirectory, parseCsv, runBurrows } from "../support/run.js";
import { generateTexts, toFiles } from "../support/synthetic.js";
import { startServer } from "./server/support.js";

const texts = generateTexts();
const define = { measures: { lorentzian: { formula: "sum(log(1 + abs(a - b)^p))", parameters: { p: 1 } } } };
const options = {
  measure: "lorentzian,max(abs(a - b))",
  parameter: "p=1,2",
  scaling: "z,ranks",
  mfw: "40",
  eval: "gap",
};

test("shards and the server give the scores of one run", async () => {
  const directory = createTempDirectory({ "variants.json": `\uFEFF${JSON.stringify(define)}\r\n` });
  const flags = Object.entries({ ...options, define: join(directory, "variants.json") });
  const args = ["sweep", createTempDirectory(toFiles(texts)), ...flags.flatMap(([key, value]) => [`--${key}`, value])];
  const { stdout } = runBurrows(...args);
  const rows = parseCsv(stdout);
  expect(rows).toHaveLength(2 * (2 + 1));

  const partPaths = [1, 2].map((index) => join(directory, `${index}.part`));
  partPaths.forEach((path, index) => runBurrows(...args, "--shard", `${index + 1}/2`, "-o", path));
  expect(runBurrows("merge", ...partPaths).stdout).toBe(stdout);

  const server = await startServer();
  onTestFinished(server.stop);
  const { json } = await server.send("/v1/sweep", { texts, ...options, define });
  expect(json.rows.map(({ score }) => score)).toEqual(rows.map(({ score }) => score));
});
