// The formats of TiMBL's output file and weights file.
import { UsageError } from "../../utils/errors.ts";
import { sum } from "../../utils/lists.ts";
import type { KnnPrediction, KnnResult } from "./types.ts";

type Votes = KnnPrediction["votes"];

interface LineOptions {
  showsVotes: boolean;
  showsDistance: boolean;
  showsConfidence?: boolean;
  /** The value of TiMBL's `-G`. */
  voteScaling?: string | undefined;
}

const ESCAPES: Record<string, string> = { " ": "\\_", "\t": "\\t", "\\": "\\\\" };

function escapeValue(value: string): string {
  return value.replace(/[ \t\\]/g, (character) => ESCAPES[character]);
}

/** Returns the function that TiMBL's `-G` applies to the votes for a class, before it divides them by their sum. */
export function parseVoteScaling(text: string): (votes: number) => number {
  if (/^(0|probability)$/i.test(text)) return (votes) => votes;
  if (/^(2|logProbability)$/i.test(text)) return (votes) => Math.log10(1 + votes);
  const match = /^(?:1|addFactor)(?::(\d*\.?\d+))?$/i.exec(text);
  if (match) return (votes) => votes + Number(match[1] ?? 1);
  throw new UsageError(`expects 0, 1, 1:f or 2, but got "${text}".`);
}

function scaleVotes(votes: Votes, classes: readonly string[], transform: (votes: number) => number): Votes {
  const votesByLabel = new Map(votes.map((entry) => [entry.label, entry.votes]));
  const values = classes.map((label) => transform(votesByLabel.get(label) ?? 0));
  const total = sum(values);
  return classes.map((label, index) => ({ label, votes: values[index] / total }));
}

/** C's `%#.Ng`: `digitCount` significant digits, with trailing zeros. */
function formatPadded(value: number, digitCount: number): string {
  const [mantissa, exponentText] = value.toExponential(digitCount - 1).split("e");
  const exponent = Number(exponentText);
  if (exponent < -4 || exponent >= digitCount)
    return `${mantissa}e${exponentText[0]}${exponentText.slice(1).padStart(2, "0")}`;
  return exponent === digitCount - 1 ? `${value.toFixed(0)}.` : value.toFixed(digitCount - 1 - exponent);
}

/** C's `%.Ng`: without trailing zeros. */
function formatTrimmed(value: number, digitCount: number): string {
  return formatPadded(value, digitCount).replace(/\.?0*(?=e|$)/, "");
}

/** Returns a line per test row, without a line feed: the row, the prediction, and whatever `LineOptions` adds. */
export function formatTimblLines(
  { predictions, separator, classes }: KnnResult,
  { showsVotes, showsDistance, showsConfidence, voteScaling }: LineOptions,
): string[] {
  const transform = voteScaling === undefined ? undefined : parseVoteScaling(voteScaling);
  return predictions.map(({ spelled: rowText, label, predicted, votes: rawVotes, distance }) => {
    const row = `${rowText}${label}`;
    let line = `${separator === " " ? row.replaceAll("\\", "\\\\") : row}${separator}${predicted}`;
    const votes = transform ? scaleVotes(rawVotes, classes, transform) : rawVotes;
    if (showsConfidence) line += ` [${formatTrimmed(votes.find((entry) => entry.label === predicted)?.votes ?? 0, 6)}]`;
    if (showsVotes) {
      const nonzeroVotes = votes.filter((entry) => entry.votes >= Number.EPSILON);
      line += ` { ${nonzeroVotes.map((entry) => `${escapeValue(entry.label)} ${formatPadded(entry.votes, 6)}`).join(", ")} }`;
    }
    return showsDistance ? `${line}        ${formatPadded(distance, 14)}` : line;
  });
}

export function formatTimblWeights({ weights, classEntropy, classes, trainingRows }: KnnResult): string[] {
  return [
    `# DB Entropy: ${formatTrimmed(classEntropy, 6)}`,
    `# Classes: ${classes.length}`,
    `# Lines of data: ${trainingRows}`,
    ...(["nw", "gr", "ig", "sv", "x2"] as const).flatMap((name) => [
      `# ${name}`,
      "# Fea.\tWeight",
      ...weights.map(
        (weight, column) => `${column + 1}\t${weight.metric === "I" ? "Ignore" : formatTrimmed(weight[name], 15)}`,
      ),
      "#",
    ]),
  ];
}
