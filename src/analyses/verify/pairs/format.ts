import { formatCount } from "../../../utils/format.ts";
import type { PairMetrics } from "../../shared/verification/core/types.ts";

export function formatPairMetrics({ problems: problemCount, auc, cAt1, cllr, eer }: PairMetrics): string {
  const entries = Object.entries({ AUC: auc, "c@1": cAt1, Cllr: cllr, EER: eer });
  const values = entries.flatMap(([name, value]) => (value === null ? [] : `${name} ${value.toFixed(3)}`));
  return `On ${formatCount(problemCount, "problem")} with a known answer: ${values.join(", ")}.`;
}
