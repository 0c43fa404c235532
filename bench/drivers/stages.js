// stages.js CHECKOUT ANALYSIS CORPUS [--OPTION VALUE...]
// Runs an analysis with the engine settings of the command, and prints the seconds of each parallel stage as JSON.
import { pathToFileURL } from "node:url";

const [checkout, analysis, corpus, ...args] = process.argv.slice(2);
const burrows = await import(pathToFileURL(`${checkout}/dist/index.js`).href);
const { threads, ...options } = Object.fromEntries(
  args.flatMap((arg, i) => (arg.startsWith("--") ? [[arg.slice(2), Number(args[i + 1]) || args[i + 1]]] : [])),
);

const secondsByStage = {};
let previousEvent;
function onProgress({ stage, done }) {
  const timestamp = performance.now() / 1000;
  if (done > 0 || previousEvent?.stage === stage)
    secondsByStage[stage] = (secondsByStage[stage] ?? 0) + timestamp - previousEvent.timestamp;
  previousEvent = { stage, timestamp };
}

await burrows[analysis](corpus, {
  ...options,
  onProgress,
  engine: new burrows.Engine({ threads, useCallingThread: true }),
});
console.log(JSON.stringify(secondsByStage));
