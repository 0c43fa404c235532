import type { Accuracy, HeldOutAccuracy } from "../../classifiers/metrics.ts";
import { formatCount, formatInteger, formatPercent } from "../../utils/format.ts";

/** "79.5%, 159 of 200 (95% interval 70.1% to 86.5%)" */
export function formatAccuracy({ accuracy, correct, total, interval: [low, high] }: Accuracy): string {
  return `${formatPercent(accuracy)}, ${formatInteger(correct)} of ${formatInteger(total)} (95% interval ${formatPercent(low)} to ${formatPercent(high)})`;
}

export function formatHeldOutAccuracy(heldOut: HeldOutAccuracy): string {
  const noun = heldOut.groupBy ? `${heldOut.groupBy} group` : "known work";
  return `Held-out accuracy on passages of ${formatCount(heldOut.works, noun)}: ${formatAccuracy(heldOut)}.`;
}
