import { formatInteger } from "../../utils/format.ts";
import type { FeatureKind } from "./features.ts";
import type { ClassifierRun, Experiment } from "./types.ts";

export const EXPERIMENTS: { title: string; kinds: FeatureKind[]; paper: Experiment["paper"] }[] = [
  { title: "Words", kinds: ["words"], paper: { section: "3.2", correct: 38 } },
  { title: "Filtered collocations", kinds: ["filtered"], paper: { section: "3.3", correct: 10 } },
  { title: "Unfiltered collocations", kinds: ["unfiltered"], paper: { section: "3.4.1", correct: 18 } },
  { title: "Bigrams", kinds: ["bigrams"], paper: { section: "3.4.2", correct: 19 } },
  { title: "Words + filtered collocations", kinds: ["words", "filtered"], paper: { section: "3.4.3", correct: 28 } },
  {
    title: "Words + unfiltered collocations",
    kinds: ["words", "unfiltered"],
    paper: { section: "3.4.4", correct: 36 },
  },
  { title: "Words + bigrams", kinds: ["words", "bigrams"], paper: { section: "3.4.5", correct: null } },
];

export const LEAKAGE_WARNING =
  "As in the paper, the features of the seven experiments were selected on the training and test texts together. " +
  "The default classifier used only the training texts.";

const formatScore = ({ correct, total }: ClassifierRun): string =>
  `${formatInteger(correct)} of ${formatInteger(total)}`;
const formatAgreement = (isReproduced: boolean): string => (isReproduced ? "As in the paper" : "Unlike in the paper");

/** Tests the paper's conclusions against the experiments under the numeric metric. */
export function buildConclusions(experiments: Experiment[], defaultRun: ClassifierRun, authorCount: number): string[] {
  const numericRuns = experiments.filter(({ metric }) => metric === "N");
  const [wordsRun, collocationsRun] = numericRuns;
  const [bestCombinedRun] = numericRuns
    .filter(({ features }) => features.includes("+"))
    .sort((a, b) => b.correct - a.correct);
  const areWordsBetter = wordsRun.correct > collocationsRun.correct;
  const isCombinedBetter = bestCombinedRun.correct > wordsRun.correct;
  return [
    `${formatAgreement(areWordsBetter)}, frequent words ${areWordsBetter ? "outperform" : "do not outperform"} filtered collocations: ` +
      `${formatScore(wordsRun)} test texts against ${formatScore(collocationsRun)}. Chance is about ${formatInteger(wordsRun.total / authorCount)}.`,
    `${formatAgreement(!isCombinedBetter)}, adding word pairs to the words ${isCombinedBetter ? "helps" : "does not help"}: ` +
      `the best combination, ${bestCombinedRun.title.toLowerCase()}, gets ${formatScore(bestCombinedRun)}.`,
    `The default classifier of burrows attribute gets ${formatScore(defaultRun)}.`,
    LEAKAGE_WARNING,
  ];
}
