import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { createTempDirectory } from "../../support/run.js";
import { generateTexts } from "../../support/synthetic.js";
import { buildValidRequests, sendMixedRequests } from "./mixed-load.js";
import { startServer } from "./support.js";

const texts = generateTexts();
/** Far more work than any test would wait for. */
const endlessRequest = {
  texts,
  segment: 12,
  mfw: "1:400:1",
  measure: Array.from({ length: 200 }, (_, p) => `minkowski:${1.001 + p / 100}`),
};
/** Enough work to need the workers. */
const workerRequest = { texts, segment: 60, measure: "minkowski:1.5", k: 1 };

async function startTestServer(...settings) {
  const server = await startServer(...settings);
  onTestFinished(server.stop);
  return server;
}

function startEndlessJob(server) {
  const controller = new AbortController();
  const response = server.send("/v1/sweep", endlessRequest, { signal: controller.signal }).catch((error) => error);
  return { response, disconnect: () => controller.abort() };
}

test("a full queue returns 429, and a closed connection frees its slot and cancels its job", async () => {
  const server = await startTestServer(["--jobs", 1, "--queue", 2, "--threads", 1]);
  const runningJob = startEndlessJob(server);
  await server.waitForJobCounts(1);
  const waitingJob = startEndlessJob(server);
  const queuedResponse = server.send("/v1/neighbours", workerRequest);
  await server.waitForJobCounts(1, 2);
  expect(await server.send("/v1/count", { texts })).toMatchObject({
    status: 429,
    headers: { "retry-after": "1" },
    json: { code: "QUEUE_FULL" },
  });

  waitingJob.disconnect();
  await server.waitForJobCounts(1, 1);
  runningJob.disconnect();
  // The only worker is free only once the endless job has been cancelled.
  expect((await queuedResponse).status).toBe(200);
  await server.waitForJobCounts(0);
  expect(server.getStderr()).toBe("");
});

test("a job that needs workers completes while an endless one runs", async () => {
  const server = await startTestServer(["--threads", 1]);
  const runningJob = startEndlessJob(server);
  await server.waitForJobCounts(1);
  for (const format of ["json", "svg"])
    expect((await server.send("/v1/neighbours", { ...workerRequest, format })).status).toBe(200);
  await server.waitForJobCounts(1);
  runningJob.disconnect();
});

test("the server responds while it draws", async () => {
  const server = await startTestServer(["--threads", 1]);
  // Small enough to be computed without yielding, so the job is only ever observed while it draws.
  const pendingResponse = server.send("/v1/cluster?format=png", { texts });
  await server.waitForJobCounts(1);
  expect((await pendingResponse).bytes.toString("latin1", 1, 4)).toBe("PNG");
});

test("a job that exceeds the time limit is stopped with 422", async () => {
  const server = await startTestServer(["--max-seconds", 1, "--threads", 1]);
  expect(await startEndlessJob(server).response).toMatchObject({
    status: 422,
    json: { error: expect.stringContaining("--max-seconds"), code: "TIMEOUT" },
  });
});

test("a job that never yields delays neither /health nor its timeout", async () => {
  const blockScript = `
    const { parse } = JSON;
    JSON.parse = (text, ...args) => text === "block" ? Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0) : parse(text, ...args);`;
  const server = await startTestServer(["--max-seconds", 1, "--threads", 1], {
    nodeFlags: ["--require", join(createTempDirectory({ "block.cjs": blockScript }), "block.cjs")],
  });
  const pendingResponse = server.send("/v1/count", "block");
  await server.waitForJobCounts(1);
  expect((await pendingResponse).json.code).toBe("TIMEOUT");
  await server.waitForJobCounts(0);
  await expect.poll(async () => (await server.send("/v1/measures", {})).status, { timeout: 20_000 }).toBe(200);
});

test("a worker that dies fails only its job, and is replaced", async () => {
  const terminateScript = `
    const workers = [];
    process.on("worker", (worker) => workers.push(worker));
    if (require("node:worker_threads").isMainThread) process.on("SIGUSR2", () => workers.forEach((worker) => worker.terminate()));`;
  const server = await startTestServer(["--threads", 1], {
    nodeFlags: ["--require", join(createTempDirectory({ "terminate.cjs": terminateScript }), "terminate.cjs")],
  });
  const firstResponse = await server.send("/v1/neighbours", workerRequest);
  const { response } = startEndlessJob(server);
  await server.waitForJobCounts(1);
  await sleep(300);
  server.child.kill("SIGUSR2");
  expect(await response).toMatchObject({
    status: 500,
    json: { error: expect.stringContaining("worker"), code: "INTERNAL_ERROR" },
  });
  expect((await server.send("/v1/neighbours", workerRequest)).json).toEqual(firstResponse.json);
});

test("SIGTERM completes the in-flight requests, accepts no more, and exits with 0", async () => {
  const server = await startTestServer(["--jobs", 1, "--threads", 1]);
  const blockingJob = startEndlessJob(server);
  await server.waitForJobCounts(1);
  const inFlightResponse = server.send("/v1/neighbours", workerRequest);
  await server.waitForJobCounts(1, 1);
  const idleSocket = connect(new URL(server.url).port, "127.0.0.1").on("error", () => {});
  await once(idleSocket, "connect");
  server.child.kill("SIGTERM");
  await expect
    .poll(() => server.send("/health", undefined, { agent: false }).catch(({ code }) => code))
    .toBe("ECONNREFUSED");
  blockingJob.disconnect();
  expect((await inFlightResponse).json.neighbours).toHaveLength(300);
  expect(await server.exited).toEqual([0, null]);
});

test("32 clients send 2,000 mixed requests: each valid one gets the right response, and no memory leaks", async () => {
  const gcScript = `
    if (require("node:worker_threads").isMainThread) process.on("SIGUSR2", () => {
      gc(); gc();
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      console.error(heapUsed + arrayBuffers);
    });`;
  const server = await startTestServer([], {
    nodeFlags: ["--expose-gc", "--require", join(createTempDirectory({ "collector.cjs": gcScript }), "collector.cjs")],
  });
  const validRequests = await buildValidRequests(
    server,
    [1, 2, 3].map((seed) => generateTexts({ seed, wordCount: 400, vocabularySize: 120 })),
  );
  const retainedBytes = [];
  for (const round of [0, 1]) {
    expect(await sendMixedRequests(server, validRequests, { requests: 1000 })).toEqual({
      correct: 800,
      rejected: 100,
      dropped: 100,
      wrong: 0,
    });
    await server.waitForJobCounts(0);
    server.child.kill("SIGUSR2");
    await expect.poll(server.getStderr).toMatch(new RegExp(`^(\\d+\\n){${round + 1}}$`));
    retainedBytes.push(Number(server.getStderr().split("\n")[round]));
  }
  expect(retainedBytes[1] - retainedBytes[0]).toBeLessThan(3e6);
});
