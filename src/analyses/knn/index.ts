import { classifyExamples } from "../../classifiers/knn/classify.ts";
import { knnOptions } from "../../classifiers/knn/options.ts";
import { buildClassificationReport } from "../../classifiers/metrics.ts";
import { encodeLabels } from "../../clustering/labels.ts";
import { formatList } from "../../utils/format.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { encodeInputs, exampleFileOptions } from "./inputs.ts";
import readTask from "./read.task.ts";
import type { KnnInput, KnnResult } from "./types.ts";

const MAX_SCORED_CLASSES = 1000;

export default defineAnalysis({
  name: "knn",
  summary: "Classify rows of features by their nearest neighbors, as TiMBL does.",
  inputs: [
    { name: "train", kind: "examples" },
    { name: "test", kind: "examples", optional: true },
  ],
  options: { ...knnOptions, ...exampleFileOptions },
  examples: [
    "burrows knn -f train.data -t test.data -mN -k3 +v db+di",
    "burrows knn -f train.data -t leave_one_out -mO:N1,3-4 -w2 -o loo.out -W loo.weights",
  ],
  tasks: [readTask],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([trainingInput, testInput]: [KnnInput, KnnInput | undefined], settings, job): Promise<KnnResult> {
    const isLeaveOneOut = !testInput;
    const inputs = testInput ? [trainingInput, testInput] : [trainingInput];
    const { encodedRows, trainingLabels, testLabels, sourceText } = await encodeInputs(job, inputs, settings);
    const classes = [...new Set(trainingLabels)];
    const examples = { ...encodedRows, classIds: encodeLabels(trainingLabels) };
    const { voteResults, weights, classEntropy, nonNumericColumns } = await classifyExamples(job, examples, settings, {
      isLeaveOneOut,
    });
    if (nonNumericColumns.length > 0) {
      const columnNumbers = nonNumericColumns.map((column) => String(column + 1));
      job.emitNotice(
        `Not every training value is a number in ${columnNumbers.length > 1 ? "columns" : "column"} ${formatList(columnNumbers, "and", 8)}, so the values there are treated as symbols.`,
      );
    }

    const predictions = voteResults.map(({ predictedClass, distance, votes }, row) => ({
      label: testLabels[row],
      predicted: classes[predictedClass],
      distance,
      votes: votes.map(([classId, voteWeight]) => ({ label: classes[classId], votes: voteWeight })),
      ...(sourceText && { spelled: sourceText.rowTexts[row] }),
    }));
    const outcomes = predictions.flatMap(({ label, predicted }) =>
      label === null ? [] : [{ author: label, predicted }],
    );
    const isScored = outcomes.length > 0 && new Set([...classes, ...testLabels]).size <= MAX_SCORED_CLASSES;
    return {
      classes,
      classEntropy,
      trainingRows: trainingLabels.length,
      leaveOneOut: isLeaveOneOut,
      ...(sourceText && { separator: sourceText.separator }),
      correct: predictions.filter(({ label, predicted }) => label === predicted).length,
      total: outcomes.length,
      ...(isScored && { score: buildClassificationReport(classes, outcomes) }),
      weights,
      predictions,
    };
  },
});
