/** The kind of failure, for programs. Messages may be reworded between releases; codes are stable. */
export type ErrorCode =
  | "UNKNOWN_OPTION"
  | "INVALID_OPTION"
  | "CONFLICTING_OPTIONS"
  | "INVALID_INPUT"
  | "UNREADABLE_FILE"
  | "UNWRITABLE_FILE"
  | "CORRUPT_FILE"
  | "UNSUPPORTED_VERSION"
  | "LIMIT_EXCEEDED"
  | "OUT_OF_MEMORY"
  | "TIMEOUT";

export interface ErrorDetails extends ErrorOptions {
  code?: ErrorCode | undefined;
  /** Defaults to the first option that the message mentions. */
  option?: string | undefined;
  location?: ErrorLocation | undefined;
}

/** The rows and the column of a matrix at which a computation failed, so that a caller that knows their names can add them. */
interface ErrorLocation {
  rows: number[];
  column?: number | undefined;
}

/**
 * How messages, notices and help texts mention an option: in backticks, as the library spells it, with or without a
 * value. Examples are `keepCase` and `label: "folder"`. Other interfaces translate these with `replaceOptionMentions`.
 */
export const OPTION_MENTION = /`([a-z][A-Za-z0-9]*)(?:: ([^`\n]+))?`/g;

/** An error that the user can correct. The message names the file or option, the cause, and what to change. */
export class BurrowsError extends Error {
  override name = "BurrowsError";
  readonly code: ErrorCode;
  /** The camelCase name of the option that caused the error, or that would resolve it. */
  readonly option: string | undefined;
  declare readonly location?: ErrorLocation;

  constructor(message: string, { code = "INVALID_INPUT", option, location, ...errorOptions }: ErrorDetails = {}) {
    super(message, errorOptions);
    this.code = code;
    this.option = option ?? message.matchAll(OPTION_MENTION).next().value?.[1];
    if (location) Object.assign(this, { location });
  }
}

/** A text, table or file is not valid input for the analysis. */
export class InputError extends BurrowsError {
  override name = "InputError";
}

/** An option is unknown or malformed, or conflicts with another. */
export class UsageError extends BurrowsError {
  override name = "UsageError";

  constructor(message: string, details: ErrorDetails = {}) {
    super(message, { ...details, code: details.code ?? "INVALID_OPTION" });
  }
}

/** The job exceeds a documented limit, or the available memory. */
export class LimitError extends BurrowsError {
  override name = "LimitError";

  constructor(message: string, details: ErrorDetails = {}) {
    super(message, { ...details, code: details.code ?? "LIMIT_EXCEEDED" });
  }
}

/** An error as plain data. A structured clone of the error itself would lose its class, `code` and `option`. */
export interface SerializedError extends Pick<ErrorDetails, "code" | "option" | "location"> {
  name: string;
  message: string;
  stack?: string | undefined;
}

export function serializeError(thrown: unknown): SerializedError {
  const { name, message, stack } = thrown instanceof Error ? thrown : new Error(String(thrown));
  if (!(thrown instanceof BurrowsError)) return { name, message, stack };
  return { name, message, stack, code: thrown.code, option: thrown.option, location: thrown.location };
}

const ERROR_CLASSES = new Map(Object.entries({ InputError, UsageError, LimitError }));

export function deserializeError({ name, message, stack, ...details }: SerializedError): Error {
  const ErrorClass = ERROR_CLASSES.get(name);
  return ErrorClass ? new ErrorClass(message, details) : Object.assign(new Error(message), { name, stack });
}

/** The message of a system error without its code, system call and path: "no space left on device". */
export function getSystemErrorReason({ message }: Error): string {
  return message.replace(/^\w+: |, \w+( '.*)?$/gs, "");
}
