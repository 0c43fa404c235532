// Measures the gain from a warm process, and the overhead of HTTP.
import { writeFileSync } from "node:fs";
import { Agent } from "node:http";
import { join } from "node:path";
import { distances, encodeIndex, sweep, tabulate } from "burrows";
import { buildValidRequests, sendMixedRequests } from "../../test/e2e/server/mixed-load.js";
import { startServer } from "../../test/e2e/server/support.js";
import { PROJECT_ROOT } from "../harness/commands.js";
import { encodeForm, postAndDiscard, postRequest, spawnServer, startBurrowsServer } from "../harness/http.js";
import { readTexts } from "../harness/inputs.js";
import { computeMedian, computeQuantile } from "../harness/statistics.js";

const LOAD_TEST_REQUEST_COUNT = 2000;
const LATENCY_REQUEST_COUNT = 1000;

/** Node's HTTP server with no computation: it copies the body into one buffer, and returns N bytes for the path /N. */
const BARE_SERVER_SOURCE = `
  const responseBytes = Buffer.alloc(5e7, 1);
  const server = http.createServer((request, response) => {
    const body = Buffer.allocUnsafe(Number(request.headers["content-length"]));
    let offset = 0;
    request.on("data", (chunk) => (offset += chunk.copy(body, offset)));
    request.on("end", () => response.end(responseBytes.subarray(0, Number(request.url.slice(1)))));
  });
  server.listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port));`;

/** Calls the `callbacks` in rotation, and returns the milliseconds of each one's rounds after a warm-up round. */
async function timeInterleaved(roundCount, ...callbacks) {
  const timings = callbacks.map(() => []);
  for (let round = 0; round <= roundCount; round++) {
    for (const [i, callback] of callbacks.entries()) {
      const startMs = performance.now();
      await callback(round);
      if (round > 0) timings[i].push(performance.now() - startMs);
    }
  }
  return timings;
}

const formatMs = (milliseconds) => `${milliseconds.toFixed(1)} ms`;

const formatRange = (values) => `${Math.round(Math.min(...values))}–${Math.round(Math.max(...values))}`;

/** Uploads `texts` to a collection such as /v1/models, and returns the id of the upload. */
async function uploadTexts(url, texts) {
  return JSON.parse(await postRequest(url, JSON.stringify({ texts }))).id;
}

/** Sends the request mix of the server's tests, with their client. */
async function measureConcurrentClients(settings) {
  const texts = readTexts(settings, "english-short/train");
  const stride = Math.floor(texts.length / 75);
  const corpora = [0, 1, 2].map((offset) => texts.filter((_, i) => i % stride === offset).slice(0, 12));
  const server = await startServer();
  try {
    const validRequests = await buildValidRequests(server, corpora);
    const requestRates = [];
    const memoryMegabytes = [];
    let wrongCount = 0;
    for (let round = 0; round < settings.runCount; round++) {
      const startMs = performance.now();
      wrongCount += (await sendMixedRequests(server, validRequests)).wrong;
      requestRates.push((1000 * LOAD_TEST_REQUEST_COUNT) / (performance.now() - startMs));
      memoryMegabytes.push((await server.send("/health")).json.memory / 1e6);
    }
    return {
      summary: `${formatRange(requestRates)} requests/s in ${settings.runCount} rounds, ${wrongCount} wrong, ${formatRange(memoryMegabytes)} MB`,
      isCorrect: wrongCount === 0,
    };
  } finally {
    await server.stop();
  }
}

async function measureAttributionLatency(settings) {
  await using server = await startBurrowsServer(PROJECT_ROOT);
  const model = await uploadTexts(`${server.url}/v1/models`, readTexts(settings, "english-short/train"));
  const bodies = readTexts(settings, "english-short/test").map((text) => JSON.stringify({ model, texts: [text] }));
  const agent = new Agent({ keepAlive: true });
  const [timings] = await timeInterleaved(LATENCY_REQUEST_COUNT, (round) =>
    postAndDiscard(`${server.url}/v1/attribute`, bodies[round % bodies.length], { agent }),
  );
  agent.destroy();
  return { summary: `p50 ${formatMs(computeMedian(timings))}, p99 ${formatMs(computeQuantile(timings, 0.99))}` };
}

async function measureSweepFromIndex({ corpora, scratch, runCount }) {
  const indexPath = join(scratch, "english.burrows");
  writeFileSync(indexPath, encodeIndex(await tabulate(join(corpora, "english"))));
  const [timings] = await timeInterleaved(runCount, () => sweep(indexPath));
  return { summary: formatMs(computeMedian(timings)) };
}

async function measureDistanceRequests(settings) {
  await using server = await startBurrowsServer(PROJECT_ROOT);
  const texts = readTexts(settings, "english");
  const options = { segment: 2000, mfw: 5000, measure: "cosine" };
  const jsonBody = Buffer.from(JSON.stringify({ texts }));
  const uploadIdBody = JSON.stringify({ corpus: await uploadTexts(`${server.url}/v1/corpora`, texts) });
  const form = await encodeForm(texts.map(({ name, text }) => ["texts", text, name]));
  const url = `${server.url}/v1/distances?format=npy&${new URLSearchParams(options).toString()}`;
  const timings = await timeInterleaved(
    settings.runCount,
    () => distances(texts, options),
    () => postAndDiscard(url, jsonBody),
    () => postAndDiscard(url, form.body, { headers: form.headers }),
    // The server caches an upload's counts, so only the warm-up round counts words.
    () => postAndDiscard(url, uploadIdBody),
  );
  const [parseTimings] = await timeInterleaved(settings.runCount, () => JSON.parse(new TextDecoder().decode(jsonBody)));

  const [libraryMs, ...serverMs] = timings.map(computeMedian);
  const [jsonRatio, formRatio, uploadRatio] = serverMs.map((milliseconds) => (milliseconds / libraryMs).toFixed(2));
  return {
    summary: `Library ${(libraryMs / 1000).toFixed(2)} s. The server takes ${formRatio}× as long for a form, ${uploadRatio}× for an upload, and ${jsonRatio}× for ${Math.round(jsonBody.length / 1e6)} MB of JSON, which takes ${formatMs(computeMedian(parseTimings))} to decode and parse`,
  };
}

/** Transfers as many bytes as a case of cases/server.js, which separates the cost of HTTP from that of computing. */
function defineBareHttpCase(rowCount, columnCount, requestCount) {
  return {
    title: `server: bare HTTP, ${rowCount.toLocaleString("en")} × ${columnCount.toLocaleString("en")} table and its distances`,
    async measure() {
      await using server = await spawnServer(["-e", BARE_SERVER_SOURCE]);
      const body = Buffer.alloc(8 * rowCount * columnCount, 1);
      const [timings] = await timeInterleaved(requestCount, () =>
        postAndDiscard(`${server.url}/${8 * rowCount ** 2}`, body),
      );
      return { summary: formatMs(computeMedian(timings)) };
    },
  };
}

const CASES = [
  { title: "server: 32 clients, 2,000 mixed requests", measure: measureConcurrentClients },
  { title: "server: attributing 1,000 words with a loaded model", measure: measureAttributionLatency },
  { title: "server: job A from a saved index, in a warm process", measure: measureSweepFromIndex },
  { title: "server: job C against the library", measure: measureDistanceRequests },
  defineBareHttpCase(75, 2000, 500),
  defineBareHttpCase(2315, 5000, 3),
];

const TABLE = {
  heading: "Warm processes",
  description:
    "Requests use the loopback interface. A JSON body is received, decoded and parsed on one thread. The index is read again for each call.",
  columns: ["Case", "Result"],
  titles: CASES.map(({ title }) => title),
};

async function* measureCases(cases, settings) {
  for (const { title, measure } of cases) {
    const { summary, isCorrect } = await measure(settings);
    yield { table: TABLE, cells: [title, summary], isCorrect };
  }
}

export default { cases: CASES, tables: [TABLE], measure: measureCases };
