// A small corpus whose names need escaping or truncation, and a command line for every analysis that draws.

import { createTempDirectory } from "../../support/run.js";
import { generateTexts } from "../../support/synthetic.js";

export const MARKUP = '<b>x</b>&"';
export const SCRIPT = "</script><script>alert(1)</script>";

const AUTHORS = [MARKUP, SCRIPT, "Достоевский", "紫式部", "W".repeat(60), "עגנון"];

/** A slash in a name creates a subdirectory, whose name becomes part of the text's name again. */
export function createStudyDirectory() {
  const texts = generateTexts({
    authorCount: AUTHORS.length,
    textsPerAuthor: 4,
    wordCount: 2400,
    vocabularySize: 500,
  }).map(({ text }) => ({
    text: text.replace(/\bw/g, "word"),
  }));
  const files = texts.map(({ text }, index) => ({
    name: `${AUTHORS[index >> 2]}_${(index % 4) + 1}.txt`,
    text,
    index,
  }));
  const quoteCell = (cell) => `"${cell.replaceAll('"', '""')}"`;
  const rows = files.map(({ name, index }) => [name, AUTHORS[index >> 2], `work ${index}`, index % 2 ? "odd" : "even"]);
  return createTempDirectory({
    ...Object.fromEntries(files.map(({ name, text }) => [`known/${name}`, text])),
    "unknown/spliced.txt": `${texts[0].text} ${texts[4].text}`,
    "metadata.csv": [["file", "author", "work", "parity"], ...rows].map((row) => row.map(quoteCell).join()).join("\n"),
    "rows.data": files.map(({ index }) => `${index >> 2},${index % 3},${index < 12 ? MARKUP : SCRIPT}\n`).join(""),
  });
}

const knownArgs = ["known", "--metadata", "metadata.csv"];
const knownAndUnknownArgs = ["known", "unknown", "--metadata", "metadata.csv"];

/** To be run in that directory. */
export const COMMANDS = {
  attribute: ["attribute", ...knownAndUnknownArgs],
  cluster: ["cluster", ...knownArgs],
  collocations: ["collocations", ...knownArgs],
  concordance: ["concordance", ...knownArgs, "--query", "chars:5=worda"],
  consensus: ["consensus", ...knownArgs],
  count: ["count", ...knownArgs],
  curve: ["curve", ...knownArgs, "--repeats", 2],
  distances: ["distances", ...knownArgs],
  evaluate: ["evaluate", ...knownArgs, "--classifier", "ridge,delta", "--mfw", "50,200", "--folds", 2],
  explain: ["explain", ...knownArgs],
  inspect: ["inspect", ...knownArgs],
  knn: ["knn", "-f", "rows.data", "-t", "leave_one_out"],
  neighbours: ["neighbours", ...knownArgs],
  noise: ["noise", ...knownArgs, "--repeats", 2],
  project: ["project", ...knownArgs],
  "reproduce-evert": ["reproduce", "evert", ...knownArgs, "--repeats", 2],
  "reproduce-schmidt": ["reproduce", "schmidt", ...knownArgs, "--min-texts", 3, "--texts", 4, "--authors", 6],
  rolling: ["rolling", ...knownAndUnknownArgs, "--window", 1000, "--step", 200],
  sweep: ["sweep", ...knownArgs, "--mfw", "50:400:50", "--transform", "none,ternary,clamp:2", "--leaderboard"],
  verify: ["verify", ...knownAndUnknownArgs],
  zeta: ["zeta", ...knownArgs, "--contrast", MARKUP, "--slice", 400],
};
