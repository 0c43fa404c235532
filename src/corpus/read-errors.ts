// Readers throw only a reason, such as "it is binary". The file's name is added here, or in validation.ts.
import { BurrowsError, InputError, UsageError } from "../utils/errors.ts";
import type { ReadError } from "./types.ts";

const REASON_BY_SYSTEM_CODE: Record<string, string> = {
  ENOENT: "there is no such file or directory",
  ENOTDIR: "there is no such file or directory",
  EACCES: "permission is denied",
  EISDIR: "it is a directory, not a file",
  ELOOP: "it is a symbolic link that forms a cycle",
};

/** An error that is neither burrows's nor a known system error comes from a parser or a decompressor. */
export function toReadError(error: unknown): ReadError {
  if (error instanceof BurrowsError) return { reason: error.message, code: error.code };
  const { code = "", message } = error as Error & { code?: string };
  if (Object.hasOwn(REASON_BY_SYSTEM_CODE, code))
    return { reason: REASON_BY_SYSTEM_CODE[code], code: "UNREADABLE_FILE" };
  if (error instanceof RangeError && message.includes("call stack"))
    return { reason: "its markup is nested too deeply", code: "LIMIT_EXCEEDED" };
  return { reason: `it is corrupt (${message.split("\n")[0].replace(/\.$/, "")})`, code: "CORRUPT_FILE" };
}

/** Runs `callback`, and rethrows any error except a UsageError with a message that names `file`. */
export async function withFileErrors<T>(file: string, callback: () => T | Promise<T>): Promise<T> {
  try {
    return await callback();
  } catch (cause) {
    if (cause instanceof UsageError) throw cause;
    const { reason, code } = toReadError(cause);
    const knownError = cause instanceof BurrowsError ? cause : undefined;
    const ErrorClass = (knownError?.constructor ?? InputError) as typeof BurrowsError;
    throw new ErrorClass(`Cannot read ${file}: ${reason}.`, { code, option: knownError?.option, cause });
  }
}
