import { BurrowsError, type ErrorCode, OPTION_MENTION, UsageError } from "../../utils/errors.ts";
import { isPlainObject } from "../../utils/objects.ts";

/** The `code` of an HttpError, by status. */
const CODES_BY_STATUS = {
  400: "INVALID_INPUT",
  401: "UNAUTHORIZED",
  403: "FORBIDDEN",
  404: "NOT_FOUND",
  405: "METHOD_NOT_ALLOWED",
  413: "LIMIT_EXCEEDED",
  415: "UNSUPPORTED_MEDIA_TYPE",
  429: "QUEUE_FULL",
  503: "SHUTTING_DOWN",
} as const;

type HttpErrorStatus = keyof typeof CODES_BY_STATUS;
export type ResponseCode = ErrorCode | (typeof CODES_BY_STATUS)[HttpErrorStatus] | "INTERNAL_ERROR";

/** An error in the request itself, rather than in the analysis that it asks for. */
export class HttpError extends BurrowsError {
  override name = "HttpError";
  readonly status: HttpErrorStatus;

  constructor(status: HttpErrorStatus, message: string) {
    super(message);
    this.status = status;
  }
}

/** An error as plain data, which can pass between threads. */
export interface ErrorResponse {
  status: HttpErrorStatus | 422 | 500;
  body: { error: string; code: ResponseCode; option: string | null };
  stack?: string | undefined;
}

/** Rewrites option mentions as a JSON request spells them: `label: "folder"` → `"label": "folder"`. */
export function formatMentionsAsJson(text: string): string {
  return text.replace(OPTION_MENTION, (mention, key: string, value: string | undefined) =>
    value === undefined ? mention : `\`"${key}": ${value}\``,
  );
}

/** An ErrorResponse, as a job thread throws, is returned unchanged. */
export function toErrorResponse(thrown: unknown): ErrorResponse {
  if (isPlainObject(thrown)) return thrown as unknown as ErrorResponse;
  const { message, stack } = thrown as Error;
  const error = formatMentionsAsJson(message);
  if (thrown instanceof HttpError)
    return { status: thrown.status, body: { error, code: CODES_BY_STATUS[thrown.status], option: null } };
  if (!(thrown instanceof BurrowsError))
    return { status: 500, body: { error, code: "INTERNAL_ERROR", option: null }, stack };
  const { code, option = null } = thrown;
  return { status: thrown instanceof UsageError ? 400 : 422, body: { error, code, option } };
}
