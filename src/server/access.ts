// Access control. The Host and Origin checks keep web pages from reaching the server through a visitor's browser.
import { hash, timingSafeEqual } from "node:crypto";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { cors } from "hono/cors";
import { mentionOption } from "../options/options.ts";
import { UsageError } from "../utils/errors.ts";
import type { AppPolicy } from "./app.ts";
import { HttpError } from "./protocol/http-error.ts";
import type { ServerSettings } from "./protocol/settings.ts";

function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || (isIP(host) === 4 && host.startsWith("127."));
}

/** Returns the Host header without its port and brackets. The port is not checked, since tunnels change it. */
function parseHostHeader(header: string): string {
  const [, ipv6Address, hostName] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/.exec(header.toLowerCase()) ?? [];
  return ipv6Address ?? hostName ?? "";
}

const hashToken = (secret: string): Buffer => hash("sha256", secret, "buffer");

/** Any origin that reaches this has been checked. A preflight request ends here, since it has no token. */
const handleCors = cors({
  origin: (origin) => origin,
  allowMethods: ["GET", "POST", "DELETE"],
  allowHeaders: ["authorization", "content-type"],
  exposeHeaders: ["burrows-notices", "retry-after"],
});

/** Returns the checks of the Host, Origin and Authorization headers. Throws if a public address has no token. */
export function createAccessGuards({
  host,
  token,
  allowHost = [],
  allowOrigin = [],
}: ServerSettings): AppPolicy["guards"] {
  const isPublic = !isLoopback(host);
  if (isPublic && token === undefined) {
    throw new UsageError(
      `${mentionOption("host", host)} is not a loopback address, so it needs a token. Set BURROWS_TOKEN or \`token\`.`,
    );
  }
  const allowedHosts = [...allowHost, ...(isPublic ? [host, hostname()] : [])].map((name) => name.toLowerCase());
  const allowedOrigins = allowOrigin.map((origin) => origin.toLowerCase().replace(/\/$/, ""));
  return [
    (context, next) => {
      const [hostHeader = "", origin] = [context.req.header("host"), context.req.header("origin")];
      const name = parseHostHeader(hostHeader);
      if (!isLoopback(name) && !allowedHosts.includes(name) && !(isPublic && isIP(name)))
        throw new HttpError(
          403,
          `The Host "${hostHeader}" is not a name of this server. Start it with --allow-host to add one.`,
        );
      if (origin === undefined) return next();
      if (origin === `http://${hostHeader}` || allowedOrigins.includes(origin)) return handleCors(context, next);
      throw new HttpError(
        403,
        `Pages from ${origin} may not call this server. Start it with --allow-origin to allow them.`,
      );
    },
    (context, next) => {
      const [, sentToken = ""] = /^bearer +(.*)$/i.exec(context.req.header("authorization") ?? "") ?? [];
      if (token === undefined || timingSafeEqual(hashToken(token), hashToken(sentToken))) return next();
      throw new HttpError(401, "Send the server's token as Authorization: Bearer TOKEN.");
    },
  ];
}
