// Receives the bodies of requests, within limits on their number and size.
import type { IncomingHttpHeaders } from "node:http";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { formatList } from "../utils/format.ts";
import type { JobRequest } from "./protocol/channel.ts";
import { HttpError } from "./protocol/http-error.ts";
import { BINARY_TYPES, FORM_TYPE, JSON_TYPE, removeParameters } from "./protocol/media-types.ts";
import { MB, type ServerSettings } from "./protocol/settings.ts";

/** The bodies of all in-flight requests may total this many times `maxBody`. */
const IN_FLIGHT_BODY_FACTOR = 4;
/** A client that neither sends its body nor reads its response for this long is disconnected. */
export const IDLE_TIMEOUT_MS = 60_000;

const BODY_TYPES = [JSON_TYPE, FORM_TYPE, ...BINARY_TYPES];
/** What curl and fetch send by default. It is read as JSON. */
const DEFAULT_TYPES = ["application/x-www-form-urlencoded", "text/plain", ""];
const CONNECTION_CLOSED_ERROR = new Error("The connection is closed.");

export interface AppEnv {
  Bindings: HttpBindings;
  Variables: {
    jobRequest: JobRequest;
    /** Aborts when the response has been sent or the connection has closed. */
    closeSignal: AbortSignal;
    notices: Set<string> | undefined;
  };
}

function assertSupportedBody({
  "content-type": contentType = "",
  "content-encoding": encoding = "",
}: IncomingHttpHeaders): void {
  if (/gzip|deflate|br|zstd|compress/i.test(encoding))
    throw new HttpError(415, `A body with Content-Encoding ${encoding} is not supported. Send it uncompressed.`);
  const type = removeParameters(contentType);
  if (!BODY_TYPES.includes(type) && !DEFAULT_TYPES.includes(type))
    throw new HttpError(415, `A body of type ${type} is not supported. Send ${formatList(BODY_TYPES, "or")}.`);
}

/** Returns a middleware that sets `jobRequest` and `closeSignal`. A request counts until its response is closed. */
export function admitRequests({ jobs, queue, maxBody }: ServerSettings): MiddlewareHandler<AppEnv> {
  let [inFlightCount, inFlightBytes] = [0, 0];
  return async (context, next) => {
    const { incoming, outgoing } = context.env;
    if (inFlightCount >= jobs + queue)
      throw new HttpError(429, `The queue is full (--jobs ${jobs}, --queue ${queue}). Try again shortly.`);
    assertSupportedBody(incoming.headers);
    const closeController = new AbortController();
    let byteCount = 0;
    inFlightCount++;
    outgoing.once("close", () => {
      inFlightCount--;
      inFlightBytes -= byteCount;
      closeController.abort(CONNECTION_CLOSED_ERROR);
    });

    const contentLength = Number(incoming.headers["content-length"] ?? 0);
    let body = Buffer.allocUnsafeSlow(0);
    incoming.setTimeout(IDLE_TIMEOUT_MS);
    // After an error the connection stays open, so that a client that is still sending receives the response.
    for await (const chunk of incoming.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer<ArrayBuffer>>) {
      closeController.signal.throwIfAborted();
      const requiredLength = Math.max(contentLength, byteCount + chunk.length);
      if (requiredLength > maxBody * MB)
        throw new HttpError(
          413,
          `The body is over ${maxBody} MB. Send a smaller one, or raise the server's --max-body.`,
        );
      if (inFlightBytes + chunk.length > IN_FLIGHT_BODY_FACTOR * maxBody * MB)
        throw new HttpError(429, "Too many large requests are in flight. Try again shortly.");
      if (requiredLength > body.length) {
        const receivedBytes = body;
        receivedBytes.copy((body = Buffer.allocUnsafeSlow(Math.max(requiredLength, 2 * body.length))));
      }
      inFlightBytes += chunk.length;
      byteCount += chunk.copy(body, byteCount);
      // Free the chunk now. Unreferenced chunks would accumulate and trigger full garbage collections.
      if (chunk.length === chunk.buffer.byteLength) chunk.buffer.transfer(0);
    }
    incoming.setTimeout(0);
    const [query, contentType = ""] = [new URL(context.req.url).search, incoming.headers["content-type"]];
    context.set("jobRequest", { query, contentType, buffer: body.buffer.transfer(byteCount) });
    context.set("closeSignal", closeController.signal);
    await next();
  };
}
