import type { ClassificationReport } from "../../../classifiers/metrics.ts";
import { drawConfusionMatrix, MAX_CONFUSION_CLASSES } from "../../../figures/charts/confusion.ts";
import { buildDataTable } from "../../../figures/charts/data.ts";
import type { Figure, TableSection } from "../../../figures/types.ts";
import { joinSentences, describeTruncation } from "./format.ts";

export function buildConfusionFigure(
  name: string,
  title: string,
  { authors, confusion }: ClassificationReport,
  labelNoun = "author",
): Figure {
  return {
    name,
    title,
    caption: joinSentences(
      `Rows are the true ${labelNoun} and columns the predicted one, so correct predictions lie on the diagonal.`,
      describeTruncation(MAX_CONFUSION_CLASSES, authors.length, "row", "the most confused"),
    ),
    draw: () => drawConfusionMatrix(authors, confusion, labelNoun),
  };
}

export function buildAuthorScoreTable(name: string, title: string, { perAuthor }: ClassificationReport): TableSection {
  return {
    name,
    title,
    caption:
      "Recall is the fraction of an author's texts that were attributed correctly. Precision is the fraction of the attributions to that author that are correct.",
    table: buildDataTable(perAuthor, [
      ["author", (score) => score.author],
      ["texts", (score) => score.texts],
      ["errors", (score) => score.texts - score.correct],
      ["precision", (score) => score.precision],
      ["recall", (score) => score.recall],
      ["F1", (score) => score.f1],
    ]),
  };
}
