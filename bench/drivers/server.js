// server.js CHECKOUT REQUEST_COUNT TABLE.npy
// Starts the server, requests the table's distances repeatedly, and prints the last row of the last response as JSON.
import { readFileSync } from "node:fs";
import { postRequest, startBurrowsServer } from "../harness/http.js";
import { decodeNpy } from "../harness/npy.js";

const [checkout, requestCount, tablePath] = process.argv.slice(2);
const tableBytes = readFileSync(tablePath);
await using server = await startBurrowsServer(checkout);
let responseBody;
for (let i = 0; i < Number(requestCount); i++)
  responseBody = await postRequest(`${server.url}/v1/distances?measure=cosine&mfw=5000&format=npy`, tableBytes);

const { shape, data } = decodeNpy(responseBody);
console.log(JSON.stringify(Array.from(data.subarray(-shape[1]))));
