import { defineOption, type Settings } from "../../options/options.ts";
import { acceptInteger, acceptList, acceptString } from "../../options/values.ts";

/** The unit of the limits below. */
export const MB = 1e6;

export const serverOptions = {
  port: defineOption(acceptInteger(0, 65535), "the port to listen on; 0 selects a free port", 8642),
  host: defineOption(acceptString("ADDRESS"), "the address to listen on; any but loopback needs a token", "127.0.0.1"),
  token: defineOption(
    acceptString("SECRET"),
    "the token that clients must send as Authorization: Bearer SECRET; also read from BURROWS_TOKEN",
  ),
  allowHost: defineOption(acceptList(acceptString("NAME")), "additional host names that the Host header may have"),
  allowOrigin: defineOption(acceptList(acceptString("URL")), "origins of web pages that may call this server"),
  maxBody: defineOption(acceptInteger(1, 4000), "maximum size of a request body, in MB", 256),
  maxJob: defineOption(acceptInteger(1), "maximum memory for one stage of a job, in MB", 2000),
  maxSeconds: defineOption(acceptInteger(1, 2_000_000), "maximum run time of a job, in seconds", 600),
  maxUploads: defineOption(acceptInteger(1), "maximum memory for uploaded corpora and models, in MB", 1000),
  jobs: defineOption(acceptInteger(1), "maximum number of concurrent jobs", 4),
  queue: defineOption(acceptInteger(0), "maximum number of requests that wait for a job slot", 64),
};

export type ServerSettings = Settings<typeof serverOptions> & { threads: number | undefined };
