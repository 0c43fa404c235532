// The listener of `burrows serve`: a TCP port, which other users and web pages may be able to reach.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Context } from "hono";
import { accepts } from "hono/accepts";
import { ANALYSIS_NAMES, type AnalysisName, loadAnalysis } from "../analyses/registry.ts";
import { InputError } from "../utils/errors.ts";
import { createAccessGuards } from "./access.ts";
import { type AppPolicy, createApp } from "./app.ts";
import type { Upload } from "./protocol/channel.ts";
import { HttpError, toErrorResponse } from "./protocol/http-error.ts";
import { JSON_TYPE, loadMediaTypes } from "./protocol/media-types.ts";
import type { ServerSettings } from "./protocol/settings.ts";

/** Longer than the idle timeout of clients, so that they never send on a connection that the server is closing. */
const KEEP_ALIVE_MS = 65_000;

export interface RunningServer {
  url: string;
  /** Stops accepting connections, and waits until the in-flight requests are complete. */
  drain(this: void): Promise<void>;
}

/** Answers a request whose Host header and path do not form a URL, and which therefore reaches no guard. */
function rejectMalformedRequest(error: unknown): Response {
  const { message } = error as Error;
  const { status, body } = toErrorResponse(new HttpError(/host/i.test(message) ? 403 : 400, `${message}.`));
  return Response.json(body, { status });
}

async function negotiateFormat(context: Context, name: string): Promise<string> {
  const mediaTypes = await loadMediaTypes(await loadAnalysis(name as AnalysisName));
  const acceptedType = accepts(context, { header: "Accept", supports: [...mediaTypes.values()], default: JSON_TYPE });
  return mediaTypes.entries().find(([, mediaType]) => mediaType === acceptedType)![0];
}

export async function startServer(
  settings: ServerSettings,
  pinnedUploads: Map<string, Upload>,
  onInternalError: AppPolicy["onInternalError"],
): Promise<RunningServer> {
  const { host, port } = settings;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const shutdownGuard: AppPolicy["guards"][number] = (_, next) =>
    server.listening ? next() : Promise.reject(new HttpError(503, "The server is shutting down."));
  const app = createApp(
    settings,
    {
      guards: [shutdownGuard, ...createAccessGuards(settings)],
      onInternalError,
      operationNames: ANALYSIS_NAMES,
      jobThread: { file: "./dist/job-thread.cjs" },
      negotiateFormat,
    },
    pinnedUploads,
  );

  let inFlightCount = 0;
  /** An open connection that has sent no request would otherwise keep the server from closing. */
  const closeConnectionsIfDrained = (): void => {
    if (!server.listening && inFlightCount === 0) server.closeAllConnections();
  };
  server.on("request", (_, response) => {
    inFlightCount++;
    response.once("close", () => {
      inFlightCount--;
      closeConnectionsIfDrained();
    });
  });
  server.on("request", getRequestListener(app.fetch, { errorHandler: rejectMalformedRequest }));

  await once(server.listen(port, host), "listening").catch(({ code, message }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "it is in use" : message;
    throw new InputError(`Cannot listen on port ${port} of ${host}: ${cause}. Choose another \`port\` or \`host\`.`);
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async drain() {
      const pendingClose = once(server.close(), "close");
      closeConnectionsIfDrained();
      await pendingClose;
    },
  };
}
