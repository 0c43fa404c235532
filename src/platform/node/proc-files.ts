import { readFileSync } from "node:fs";

/** Returns the text of a file in Linux's /proc or /sys, or "" if there is none. */
export function readProcFile(path: string): string {
  try {
    return process.platform === "linux" ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}
