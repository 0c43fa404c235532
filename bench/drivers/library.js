// library.js CHECKOUT CALL
// Makes one library call, and prints its result as JSON. CALL is the JSON of `{ analysis, inputs, options }`.
import { pathToFileURL } from "node:url";

const [checkout, callJson] = process.argv.slice(2);
const burrows = await import(pathToFileURL(`${checkout}/dist/index.js`).href);
const { analysis, inputs, options } = JSON.parse(callJson);
const functionName = analysis.replace(/-(.)/, (_, initial) => initial.toUpperCase());
process.stdout.write(JSON.stringify(await burrows[functionName](...inputs, options)));
