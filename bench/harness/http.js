// Starts servers on the loopback interface, and sends them requests.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { getCliPath } from "./commands.js";

/** Runs Node with `args` until the result is disposed. The process must print its URL as its first line. */
export async function spawnServer(args) {
  const child = spawn(process.execPath, args);
  const exitPromise = once(child, "close");
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const [url] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    exitPromise.then(() => Promise.reject(new Error(`The server exited before it printed its URL: ${stderr}`))),
  ]);
  return {
    url,
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await exitPromise;
    },
  };
}

export const startBurrowsServer = (checkout) => spawnServer([getCliPath(checkout), "serve", "--port", "0"]);

async function openResponse(url, body, options) {
  const [response] = await once(request(url, { method: "POST", ...options }).end(body), "response");
  if (response.statusCode >= 300)
    throw new Error(`${url} returned ${response.statusCode}: ${(await response.toArray()).join("")}`);
  return response;
}

/** Returns the response body. */
export async function postRequest(url, body, options) {
  const response = await openResponse(url, body, options);
  return Buffer.concat(await response.toArray());
}

/** Reads the response to its end without storing it, so that only the server and the transfer are timed. */
export async function postAndDiscard(url, body, options) {
  const response = await openResponse(url, body, options);
  await once(response.resume(), "end");
}

/** Encodes `[fieldName, content, fileName]` triples as multipart/form-data in advance, so that encoding is not timed. */
export async function encodeForm(files) {
  const form = new FormData();
  for (const [fieldName, content, fileName] of files) form.append(fieldName, new Blob([content]), fileName);
  const encoded = new Response(form);
  return { body: Buffer.from(await encoded.arrayBuffer()), headers: Object.fromEntries(encoded.headers) };
}
