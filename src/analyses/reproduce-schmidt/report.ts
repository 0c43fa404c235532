import { buildDataTable } from "../../figures/charts/data.ts";
import { drawDotChart, type RowItem } from "../../figures/charts/rows.ts";
import type { Figure, TableSection, Report } from "../../figures/types.ts";
import { formatAccuracy } from "../shared/accuracy.ts";
import { buildAuthorScoreTable, buildConfusionFigure } from "../shared/reports/classification.ts";
import type { Experiment, RankedBigram, SchmidtResult } from "./types.ts";

const PAPER_TEST_TEXT_COUNT = 60;

function buildBigramTable(name: string, title: string, bigrams: RankedBigram[]): TableSection {
  return {
    name,
    title,
    caption: "Counted over both the training and the test texts, as in the paper.",
    table: buildDataTable(bigrams, [
      ["bigram", ({ bigram }) => bigram],
      ["count", ({ count }) => count],
      ["t", ({ t }) => t],
    ]),
  };
}

function buildExperimentSections(
  experiment: Experiment,
  heading = `Section ${experiment.paper.section}`,
): (Figure | TableSection)[] {
  const name = experiment.features.replaceAll("+", "-");
  const confusionFigure = buildConfusionFigure(name, `${heading}: ${experiment.title}`, experiment);
  return [
    { ...confusionFigure, caption: `The accuracy is ${formatAccuracy(experiment)}. ${confusionFigure.caption}` },
    buildAuthorScoreTable(`${name}-errors`, `Errors by author: ${experiment.title}`, experiment),
  ];
}

function buildAccuracyFigure({ experiments, ours: defaultRun }: SchmidtResult): Figure {
  const groups = ["here, numeric metric", "here, overlap metric", "the paper, on its corpus", "our default"];
  const items = experiments.flatMap(({ title, metric, accuracy, paper }): RowItem[] => [
    { label: title, value: accuracy, group: groups[metric === "N" ? 0 : 1] },
    ...(metric === "N" && paper.correct !== null
      ? [{ label: title, value: paper.correct / PAPER_TEST_TEXT_COUNT, group: groups[2] }]
      : []),
  ]);
  return {
    name: "accuracy",
    title: "All experiments",
    caption: "The fraction of test texts attributed correctly, under both interpretations of the paper's metric.",
    draw: () =>
      drawDotChart([...items, { label: defaultRun.title, value: defaultRun.accuracy, group: groups[3] }], {
        x: { label: "Accuracy", domain: [0, 1], isPercent: true },
        groups,
      }),
  };
}

export default function buildReport(result: SchmidtResult): Report {
  const {
    corpus,
    bigrams,
    filteredBigrams,
    collocationsPerAuthor,
    experiments,
    ours: defaultRun,
    conclusions,
  } = result;
  const [wordsRun, collocationsRun, ...remainingRuns] = experiments.filter(({ metric }) => metric === "N");
  return {
    title: "Schmidt (2008), reproduced",
    summary: conclusions,
    sections: [
      buildAccuracyFigure(result),
      {
        name: "table-1",
        title: "Table 1: The corpus",
        caption: "Lengths are in words; the vocabulary is the number of distinct words.",
        table: buildDataTable(corpus, [
          ["author", (row) => row.author],
          ["training texts", (row) => row.trainingTexts],
          ["test texts", (row) => row.testTexts],
          ["words", (row) => row.words],
          ["mean length", (row) => row.meanLength],
          ["vocabulary", (row) => row.vocabulary],
        ]),
      },
      ...buildExperimentSections(wordsRun, "Table 2"),
      buildBigramTable("figure-1", "Figure 1: The bigrams with the highest t-score", bigrams),
      buildBigramTable("figure-2", "Figure 2: The same, without short words", filteredBigrams),
      ...buildExperimentSections(collocationsRun, "Table 3"),
      {
        name: "table-4",
        title: "Table 4: Collocations by author",
        caption: "How many of the filtered collocations occur in each author's texts.",
        table: buildDataTable(collocationsPerAuthor, [
          ["author", (row) => row.author],
          ["training", (row) => row.training],
          ["test", (row) => row.test],
        ]),
      },
      ...remainingRuns.flatMap((experiment) => buildExperimentSections(experiment)),
      buildConfusionFigure("ours", `For comparison: ${defaultRun.title}`, defaultRun),
    ],
  };
}
