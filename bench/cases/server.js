// Posts a table and receives its distances, against NumPy behind Python's HTTP server. Both times include the startup.
import { createJsonMatcher, readJson } from "../harness/answers.js";
import { defineCountTable } from "../harness/inputs.js";

function defineRequests(requestCount, shapeText, countFlags) {
  const { tablePath, prepare } = defineCountTable("english", countFlags);
  const args = `${requestCount} ${tablePath}`;
  return {
    name: `${requestCount} tables of ${shapeText}`,
    prepare,
    driver: "server.js",
    args,
    readAnswer: readJson,
    peer: { program: "server.py", args, matches: createJsonMatcher() },
  };
}

export default [
  defineRequests(500, "75 × 2,000", "--mfw 2000"),
  defineRequests(3, "2,300 × 5,000", "--segment 5000 --mfw 5000"),
];
