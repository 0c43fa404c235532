// What the size of the reference allows, and the parts of a result that follow from it.
import type { Job } from "../../../engine/job.ts";
import { InputError } from "../../../utils/errors.ts";
import { formatCount } from "../../../utils/format.ts";
import type { VerificationSettings } from "./options.ts";
import { computeRatioBound } from "./ridge/likelihood-ratio.ts";
import type { Calibration, Verification, VerifyResult } from "./core/types.ts";

type MethodSettings = VerificationSettings & Pick<VerifyResult, "method">;

/** To calibrate `impostors`, a candidate must still have an impostor when the true author is withheld. */
const MIN_AUTHORS = { ridge: 2, impostors: 3 };
export const MIN_RELIABLE_AUTHORS = 10;

/** Returns the noun for one token, for messages. */
export function getLengthUnit({ method, features }: VerificationSettings): string {
  if (method === "ridge") return "token";
  return features.includes(":") ? "n-gram" : "word";
}

/** Throws if there are too few authors for the method, and emits a notice if they are too few to be reliable. */
export function assertEnoughAuthors(authorCount: number, { method }: MethodSettings, job: Job): void {
  const hint = `Add ${formatCount(MIN_RELIABLE_AUTHORS - authorCount, "author")} or more, in the same language and genre, with \`impostors\`.`;
  if (authorCount < MIN_AUTHORS[method])
    throw new InputError(
      `Verification needs texts by ${MIN_AUTHORS[method]} authors, and has only ${authorCount}. ${hint}`,
    );
  if (authorCount >= MIN_RELIABLE_AUTHORS) return;
  const maxRatio = Math.round(10 ** computeRatioBound(authorCount - 1));
  const limit =
    method === "ridge"
      ? `likelihood ratios are limited to between 1/${maxRatio} and ${maxRatio}`
      : "the thresholds are unreliable";
  job.emitNotice(`With only ${formatCount(authorCount, "author")}, ${limit}. ${hint}`);
}

export function buildResult(
  verifications: Verification[],
  calibrations: Calibration[],
  authorCount: number,
  settings: MethodSettings,
): VerifyResult {
  const { method, rounds } = settings;
  return {
    rounds: method === "impostors" ? rounds : null,
    unit: getLengthUnit(settings),
    verifications,
    calibrations,
    method,
    referenceAuthors: authorCount - 1,
    maxLog10LikelihoodRatio: method === "ridge" ? computeRatioBound(authorCount - 1) : null,
  };
}
