// Times each analysis through the command, the library and the server, from texts to JSON.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { formatAgreement } from "../harness/answers.js";
import { buildBurrowsCommand, PROJECT_ROOT, runCommand } from "../harness/commands.js";
import { encodeForm, postRequest, startBurrowsServer } from "../harness/http.js";
import { computeMedian } from "../harness/statistics.js";

const SINGLE_CORPUS_ANALYSES =
  "inspect count collocations distances neighbours cluster consensus project sweep explain noise curve reproduce-evert";

/** The classifiers get `excerpts`, since they are designed for short texts. */
const INPUTS_BY_SIZE = {
  small: {
    corpus: "federalist/known",
    excerpts: { known: "federalist/known", unknown: "federalist/disputed" },
    rollingText: "federalist/joint",
    zetaOptions: { contrast: "Hamilton,Madison", slice: 1000 },
    rollingOptions: { window: 1000, step: 100 },
    schmidtOptions: { minTexts: 12, maxTexts: 60, texts: 12 },
  },
  large: {
    corpus: "german",
    excerpts: { known: "german-short/train", unknown: "german-short/test" },
    rollingText: "german/Fontane,-Theodor_Effi Briest.txt",
    zetaOptions: { contrast: "Fontane,-Theodor" },
    rollingOptions: {},
    schmidtOptions: { minTexts: 12, texts: 12 },
  },
};

function defineCases([size, { corpus, excerpts, rollingText, zetaOptions, rollingOptions, schmidtOptions }]) {
  return [
    ...SINGLE_CORPUS_ANALYSES.split(" ").map((analysis) => [analysis, { corpus }]),
    ["zeta", { corpus }, zetaOptions],
    ["rolling", { known: corpus, text: rollingText }, rollingOptions],
    ["attribute", excerpts],
    ["verify", excerpts],
    ["evaluate", { corpus: excerpts.known }],
    ["reproduce-schmidt", { corpus: excerpts.known }, schmidtOptions],
  ].map(([analysis, inputs, options = {}]) => ({
    title: `interfaces: ${analysis}, ${size}`,
    analysis,
    inputs,
    options,
  }));
}

const CASES = Object.entries(INPUTS_BY_SIZE).flatMap(defineCases);

const TABLE = {
  heading: "Command, library and server",
  description:
    "Median milliseconds from texts to JSON. The command and the library are complete processes. The server is already running, and receives the texts as a form. The small input is the Federalist. The large one is the German novels or, for classifiers and `verify`, their excerpts.",
  columns: ["Case", "Command", "Library", "Server", "Answers"],
  titles: CASES.map(({ title }) => title),
};

function listFiles(path) {
  if (statSync(path).isFile()) return [path];
  return readdirSync(path)
    .sort()
    .map((fileName) => join(path, fileName));
}

/** Returns a function for each interface, which makes the call and returns `{ seconds, stdout }`. */
async function createCallers({ analysis, inputs, options }, corpora, server) {
  const context = { checkout: PROJECT_ROOT };
  const paths = Object.values(inputs).map((path) => join(corpora, path));
  const flags = Object.entries(options).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`,
    String(value),
  ]);
  const { body, headers } = await encodeForm(
    Object.keys(inputs).flatMap((inputName, i) =>
      listFiles(paths[i]).map((path) => [inputName, readFileSync(path), basename(path)]),
    ),
  );
  const url = `${server.url}/v1/${analysis}?${new URLSearchParams(options).toString()}`;
  return [
    () => runCommand(buildBurrowsCommand(context, [...analysis.split("-"), ...paths, ...flags, "--format", "json"])),
    () =>
      runCommand(buildBurrowsCommand(context, [JSON.stringify({ analysis, inputs: paths, options })], "library.js")),
    async () => {
      const startMs = performance.now();
      const responseBody = await postRequest(url, body, { headers });
      return { seconds: (performance.now() - startMs) / 1000, stdout: responseBody.toString() };
    },
  ];
}

/** A `JSON.parse` reviver. Provenance and file paths differ between files and uploads. */
const omitSourceKeys = (key, value) => (key === "provenance" || key === "file" ? undefined : value);

async function* measureCases(cases, { corpora, runCount }) {
  await using server = await startBurrowsServer(PROJECT_ROOT);
  for (const benchmarkCase of cases) {
    const callers = await createCallers(benchmarkCase, corpora, server);
    // The round that collects the answers is also the warm-up.
    const answers = [];
    for (const callInterface of callers) answers.push(JSON.parse((await callInterface()).stdout, omitSourceKeys));
    const isCorrect = answers.every((answer) => isDeepStrictEqual(answer, answers[0]));

    const timings = callers.map(() => []);
    for (let round = 0; round < runCount; round++)
      for (const [i, callInterface] of callers.entries()) timings[i].push((await callInterface()).seconds);
    const mediansMs = timings.map((seconds) => Math.round(1000 * computeMedian(seconds)));
    yield { table: TABLE, cells: [benchmarkCase.title, ...mediansMs, formatAgreement(isCorrect)], isCorrect };
  }
}

export default { cases: CASES, tables: [TABLE], measure: measureCases };
