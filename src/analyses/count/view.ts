import { findBlockName } from "../../features/blocks.ts";
import { canInferWorks } from "../../features/works/identity.ts";
import type { Chunks, View } from "../../formats/view.ts";
import { InputError } from "../../utils/errors.ts";
import type { CountResult } from "./types.ts";

/** Quotes a name as R's write.table does. */
function quoteName(name: string): string {
  return `"${name.replace(/["\\]/g, "\\$&")}"`;
}

/** stylo's table_with_frequencies.txt: a column per text and a row per feature, in percent, with no top-left cell. */
function* encodeStyloTable({ texts, features, counts, unit }: CountResult): Chunks {
  const blockNames = Object.keys(texts[0].totals ?? {});
  const defaultTotal = unit === "percent" ? 100 : 1;
  yield `${texts.map(({ name }) => quoteName(name)).join(" ")}\n`;
  for (const [column, feature] of features.entries()) {
    const blockName = findBlockName(feature, blockNames);
    const percentages = texts.map(
      ({ tokens, totals }, row) => (100 * counts[row][column]) / ((totals?.[blockName] ?? tokens ?? defaultTotal) || 1),
    );
    yield `${quoteName(feature)} ${percentages.join(" ")}\n`;
  }
}

/** stylo's wordlist.txt, in which a line that starts with # is a comment. */
function encodeWordList({ features }: CountResult): Chunks {
  const invalidFeature = features.find((feature) => /^#|^\s|\s$|[\r\n]/.test(feature));
  if (invalidFeature !== undefined) {
    throw new InputError(
      `A word list cannot contain the feature ${JSON.stringify(invalidFeature)}. Write CSV, or exclude it with \`stopwords\`.`,
    );
  }
  return [
    "# The features in rank order. Delete a line, or start it with #, to leave one out.\n\n",
    `${features.join("\n")}\n`,
  ];
}

export default {
  toTable({ texts, features, counts }) {
    const hasWorkColumn = !canInferWorks(texts, counts);
    const blockNames = Object.keys(texts[0].totals ?? {});
    return {
      header: [
        "_text",
        "_author",
        "_tokens",
        ...(hasWorkColumn ? ["_work"] : []),
        ...blockNames.map((name) => `_of ${name}`),
        ...features,
      ],
      rows: texts.map(({ name, author, tokens, work, totals }, row) => [
        name,
        author,
        tokens,
        ...(hasWorkColumn ? [work] : []),
        ...blockNames.map((blockName) => totals![blockName]),
        counts[row],
      ]),
    };
  },
  toMatrix: ({ features, counts }) => ({
    shape: [counts.length, features.length],
    rows: counts.values().map((row) => new Float64Array(row)),
  }),
  formats: {
    stylo: { extensions: [], encode: encodeStyloTable },
    wordlist: { extensions: [], encode: encodeWordList },
  },
} satisfies View<CountResult>;
