import type { CorpusInput } from "../../corpus/types.ts";
import type { Tabulable } from "../../features/types.ts";
import { defineOption } from "../../options/options.ts";
import { UsageError } from "../../utils/errors.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { corpusType, verificationOptions } from "../shared/verification/options.ts";
import { verifyTexts } from "../shared/verification/verification.ts";
import type { VerifyResult } from "./types.ts";

export default defineAnalysis({
  name: "verify",
  summary: "Test whether each known author wrote a text, which may be by none of them.",
  inputs: [
    { name: "known", kind: "corpus", replacedBy: "pairs" },
    { name: "unknown", kind: "corpus", replacedBy: "pairs" },
  ],
  options: {
    pairs: defineOption(
      { ...corpusType, placeholder: "PATH" },
      "problems to verify instead of KNOWN and UNKNOWN: a PAN directory, or pairs in CSV or JSON Lines",
    ),
    truth: defineOption(
      { ...corpusType, placeholder: "FILE" },
      "the right answers to the pairs (default: a truth file beside them)",
    ),
    ...verificationOptions,
  },
  examples: [
    "burrows verify known disputed",
    "burrows verify known letter.txt --candidate hardy --impostors contemporaries",
    "burrows verify known disputed --risk 0.02 -o verdicts.svg",
    "burrows verify known disputed --method impostors",
    "burrows verify --pairs problems",
  ],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([known, unknown]: [CorpusInput | undefined, Tabulable | undefined], settings, job): Promise<VerifyResult> {
    if (settings.pairs === undefined) {
      if (settings.truth) throw new UsageError("`truth` applies only to `pairs`.", { code: "CONFLICTING_OPTIONS" });
      return verifyTexts([known!, unknown!], settings, job);
    }
    if (known !== undefined || unknown !== undefined || settings.candidate) {
      throw new UsageError("`pairs` has its own known and unknown texts. Omit the two corpora and `candidate`.", {
        code: "CONFLICTING_OPTIONS",
      });
    }
    return (await import("./pairs/verify-pairs.ts")).verifyPairs(settings.pairs, settings, job);
  },
});
