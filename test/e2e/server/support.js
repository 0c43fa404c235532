import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI_PATH } from "../../support/run.js";

/** Starts the real server on a free port of 127.0.0.1. `nodeFlags` are for Node, and the other options for `spawn`. */
export async function startServer(args = [], { nodeFlags = [], ...options } = {}) {
  const child = spawn(process.execPath, [...nodeFlags, CLI_PATH, "serve", "--port", "0", ...args.map(String)], options);
  const exited = once(child, "exit");
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const [url] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    exited.then(() => Promise.reject(new Error(stderr))),
  ]);

  /** Sends bytes and strings as they are, and anything else as JSON. Without a body it is a GET. */
  async function send(path, body, { method = body === undefined ? "GET" : "POST", ...requestOptions } = {}) {
    const clientRequest = request(url + path, { method, ...requestOptions });
    clientRequest.end(
      body === undefined || typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
    );
    const [response] = await once(clientRequest, "response");
    const bytes = Buffer.concat(await response.toArray());
    const json = response.headers["content-type"] === "application/json" ? JSON.parse(bytes) : undefined;
    return { status: response.statusCode, headers: response.headers, bytes, json };
  }

  return {
    url,
    child,
    exited,
    send,
    getStderr: () => stderr,
    async waitForJobCounts(runningCount, waitingCount = 0) {
      for (;;) {
        const { json } = await send("/health");
        if (json.running === runningCount && json.waiting === waitingCount) return;
        await sleep(10);
      }
    },
    stop: async () => {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
