// An error has a `code` and an `option` in the library, also from a worker, and the command spells the option as a flag.
import { afterAll, expect, test, vi } from "vitest";
import { count, distances, Engine, InputError, knn, neighbours, UsageError } from "../../src/api/index.ts";
import { createSuiteDirectory, runBurrows } from "../support/run.js";
import { generateTexts, toFiles } from "../support/synthetic.js";

const texts = generateTexts({ wordCount: 100 });
const corpusDirectory = createSuiteDirectory(toFiles(texts));
const workerEngine = new Engine({ threads: 1, inlineBelowMs: 0 });
afterAll(() => workerEngine.close());

const catchError = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

test.each([
  [{ keepCase: "yes" }, UsageError, "INVALID_OPTION", "keepCase"],
  [{ keepcase: true }, UsageError, "UNKNOWN_OPTION", "keepcase"],
  [{ threads: 0 }, UsageError, "INVALID_OPTION", "threads"],
  [{ segment: 9999 }, InputError, "INVALID_INPUT", "segment"],
])("the library rejects %j with a code and the option", async (options, errorClass, code, option) => {
  const error = await catchError(distances(texts, options));
  expect(error).toBeInstanceOf(errorClass);
  expect(error).toMatchObject({ code, option, message: expect.stringContaining(option) });
  expect(error.message).not.toMatch(/--[a-z]/);
});

test("an input error from a worker equals the one from the calling thread", async () => {
  const rows = { content: "\n" };
  const { message, code, option } = await catchError(knn(rows));
  const error = await catchError(knn(rows, { engine: workerEngine }));
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({ message, code, option });
  expect(code).toBe("INVALID_INPUT");
});

test("a usage error from a worker keeps its class, code and option", async () => {
  const { message } = await catchError(neighbours(texts, { norm: "unknown" }));
  // The invalid value is inserted after validation, so that only the worker sees it.
  const runTask = workerEngine.run.bind(workerEngine);
  using _spy = vi
    .spyOn(workerEngine, "run")
    .mockImplementation((task, input, plan) =>
      runTask(task, input.method ? { ...input, method: { ...input.method, norm: "unknown" } } : input, plan),
    );
  const error = await catchError(neighbours(texts, { engine: workerEngine }));
  expect(error).toBeInstanceOf(UsageError);
  expect(error).toMatchObject({ message, code: "INVALID_OPTION", option: "norm" });
});

test.each([
  [{ tableValues: "x" }, "--table-values", 2],
  [{ segment: 9999 }, "--segment", 1],
])("the command spells the option of %j as %s", async (options, flag, expectedStatus) => {
  const { option } = await catchError(count(texts, options));
  const { status, stderr } = runBurrows("count", corpusDirectory, flag, options[option]);
  const lastLine = stderr.trimEnd().split("\n").at(-1);
  expect([status, lastLine]).toEqual([expectedStatus, expect.stringContaining(flag)]);
  expect(lastLine).not.toContain("`");
});
