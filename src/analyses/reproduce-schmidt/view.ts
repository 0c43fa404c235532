import { alignColumns } from "../../formats/terminal.ts";
import type { View } from "../../formats/view.ts";
import type { ClassifierRun, SchmidtResult } from "./types.ts";

const MAX_SUMMARY_BIGRAMS = 15;

const formatErrorRate = ({ perAuthor }: ClassifierRun, author: string): string | null => {
  const score = perAuthor.find((entry) => entry.author === author);
  return score?.texts ? (1 - score.recall).toFixed(2) : null;
};

/** Rows are the true authors. Columns are the predicted authors, identified by their row numbers. */
function formatConfusionTable(run: ClassifierRun): Promise<string> {
  const { authors, confusion } = run;
  const header = ["", "true author", ...authors.map((_, index) => String(index + 1)), "error"];
  return alignColumns(
    header,
    authors.map((author, row) => [row + 1, author, ...confusion[row], formatErrorRate(run, author)]),
  );
}

function formatBigramTable({ bigrams, filteredBigrams }: SchmidtResult): Promise<string> {
  const rows = bigrams.slice(0, MAX_SUMMARY_BIGRAMS).map(({ bigram, t }, rank) => {
    const filteredEntry = filteredBigrams.at(rank);
    return [bigram, t.toFixed(2), filteredEntry?.bigram ?? null, filteredEntry?.t.toFixed(2) ?? null];
  });
  return alignColumns(["all", "t", "filtered", "t"], rows);
}

function formatScoreTable({ experiments, ours: defaultRun }: SchmidtResult): Promise<string> {
  const rows = experiments
    .filter(({ metric }) => metric === "N")
    .map(({ title, features, correct, paper }) => {
      const overlapRun = experiments.find((run) => run.features === features && run.metric === "O")!;
      return [title, correct, overlapRun.correct, paper.correct];
    });
  return alignColumns(
    ["features", "numeric", "overlap", "paper, of 60"],
    [...rows, [defaultRun.title, defaultRun.correct, null, null]],
  );
}

export default {
  toTable: ({ experiments, ours: defaultRun }) => ({
    header: ["features", "metric", "correct", "total", "accuracy", "paper_correct_of_60"],
    rows: [
      ...experiments.map(({ features, metric, correct, total, accuracy, paper }) => [
        features,
        metric,
        correct,
        total,
        accuracy,
        paper.correct,
      ]),
      ["default", null, defaultRun.correct, defaultRun.total, defaultRun.accuracy, null],
    ],
  }),
  async toSummary(result, terminalWidth) {
    const { corpus, collocationsPerAuthor, experiments, ours: defaultRun, conclusions } = result;
    const [wordsRun, collocationsRun] = experiments.filter(({ metric }) => metric === "N");
    const sections: [string, Promise<string>][] = [
      [
        "The corpus (table 1)",
        alignColumns(
          ["author", "training", "test", "words", "mean length", "vocabulary"],
          corpus.map((row) => [
            row.author,
            row.trainingTexts,
            row.testTexts,
            row.words,
            Math.round(row.meanLength),
            row.vocabulary,
          ]),
        ),
      ],
      ["Confusions with words (table 2)", formatConfusionTable(wordsRun)],
      ["The bigrams with the highest t-score (figures 1 and 2)", formatBigramTable(result)],
      ["Confusions with filtered collocations (table 3)", formatConfusionTable(collocationsRun)],
      [
        "Filtered collocations that each author uses (table 4)",
        alignColumns(
          ["author", "training", "test"],
          collocationsPerAuthor.map(({ author, training, test }) => [author, training, test]),
        ),
      ],
      [`Test texts attributed correctly, of ${defaultRun.total}`, formatScoreTable(result)],
    ];
    const sectionTexts = await Promise.all(sections.map(async ([title, table]) => `${title}\n\n${await table}\n`));
    const linePattern = new RegExp(`(.{1,${terminalWidth - 1}})(?: |$)`, "g");
    return sectionTexts.join("") + conclusions.map((sentence) => sentence.replace(linePattern, "$1\n")).join("");
  },
} satisfies View<SchmidtResult>;
