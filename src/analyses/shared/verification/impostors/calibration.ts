// Calibrates the decision thresholds on passages whose author is known.
import type { Job } from "../../../../engine/job.ts";
import type { Selection } from "../../../../features/types.ts";
import { formatCount, formatList } from "../../../../utils/format.ts";
import { extractPassages, type Passage } from "../core/passages.ts";
import { listWorkTexts, type ReferenceSet, tabulateReferenceSpans, type TextSpan } from "../core/reference-set.ts";
import type { Calibration } from "../core/types.ts";
import type { ImpostorModel, PassageQuery } from "./impostors.task.ts";
import { runQueries } from "./queries.ts";
import { fitThresholds } from "./thresholds.ts";

/** Counts `spans` of the reference set's stream into the features of `model`. */
export function selectSpans(referenceSet: ReferenceSet, { selection }: ImpostorModel, spans: TextSpan[]): Selection {
  const [{ columnMap }] = selection.blocks;
  const [{ rows, totals }] = tabulateReferenceSpans(referenceSet, spans, columnMap.length).blocks;
  return { textCount: spans.length, widths: selection.widths, blocks: [{ rows, totals, columnMap }] };
}

/** For each of `lengths`, scores passages of `works` twice: without their author, and without only their own work. */
export async function calibrateThresholds(
  job: Job,
  referenceSet: ReferenceSet,
  model: ImpostorModel,
  works: readonly Passage[],
  lengths: readonly number[],
  risk: number,
): Promise<Calibration[]> {
  const { authorIds, workIds, textIndicesByAuthor } = referenceSet;
  const passageLists = lengths.map((length) => extractPassages(works, length));
  const queries = passageLists.flat().map(({ textIndex }, passageIndex): PassageQuery => {
    const authorTexts = textIndicesByAuthor[authorIds[textIndex]];
    const hasOtherWork = authorTexts.some((index) => workIds[index] !== workIds[textIndex]);
    return {
      passageIndex,
      exclusions: [authorTexts, ...(hasOtherWork ? [listWorkTexts(referenceSet, [workIds[textIndex]])] : [])],
    };
  });
  const allResults = await runQueries(
    job,
    "calibrating",
    model,
    selectSpans(referenceSet, model, passageLists.flat()),
    queries,
  );
  return passageLists.map((passages, lengthIndex) => {
    const results = allResults.splice(0, passages.length);
    const negativeScores = results.map(([scores]) => scores.reduce((maxScore, score) => Math.max(maxScore, score)));
    const positiveScores = results.flatMap(([, scores], i) => scores?.[authorIds[passages[i].textIndex]] ?? []);
    const thresholds = fitThresholds(positiveScores, negativeScores, risk, model.roundCount);
    return { words: lengths[lengthIndex], ...thresholds, ratios: null };
  });
}

/** Explains why a decision has no threshold, and what to change. */
function describeMissingThresholds({ same, different, auc }: Calibration): string | undefined {
  if (auc !== null && auc <= 0.5 && same === null) {
    return (
      "True authors score no higher than the best wrong authors, so every verdict is undecided. " +
      "Use longer texts, or add authors with `impostors`."
    );
  }
  if (auc === null)
    return `No author has two works, so no verdict can be "different"${same === null ? ' or "same"' : ""}.`;
  const decisions = [...(same === null ? ['"same"'] : []), ...(different === null ? ['"different"'] : [])];
  if (decisions.length === 0) return undefined;
  return `No threshold for the verdict ${formatList(decisions, "or")} keeps its error rate within \`risk\`. Add known works, or raise \`risk\`.`;
}

export function emitCalibrationNotices(calibration: Calibration, unit: string, job: Job): void {
  const { words: length, passages: passageCount, cAt1, auc } = calibration;
  const metrics = cAt1 === null || auc === null ? "" : `: c@1 ${cAt1.toFixed(2)}, AUC ${auc.toFixed(2)}`;
  job.emitNotice(`Calibrated on ${formatCount(passageCount, "passage")} of ${formatCount(length, unit)}${metrics}.`);
  const warning = describeMissingThresholds(calibration);
  if (warning) job.emitNotice(warning);
}
