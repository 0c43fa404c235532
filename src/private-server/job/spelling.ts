// How Python and R spell names and values.
import { type OptionSet, replaceOptionMentions } from "../../options/options.ts";

const SYNTAXES = {
  python: {
    reservedWords: ["as", "class", "from", "global", "import", "in", "is", "lambda", "not", "pass", "with"],
    literals: { true: "True", false: "False", null: "None" },
    equalsSign: "=",
  },
  r: {
    reservedWords: ["break", "else", "for", "function", "if", "in", "next", "repeat", "while"],
    literals: { true: "TRUE", false: "FALSE", null: "NULL" },
    equalsSign: " = ",
  },
};

export type Language = keyof typeof SYNTAXES;

/** keepCase → keep_case, reproduce-evert → reproduce_evert, and in Python lambda → lambda_. */
export function formatClientName(name: string, language: Language): string {
  const snakeCase = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).replaceAll("-", "_");
  return SYNTAXES[language].reservedWords.includes(snakeCase) ? `${snakeCase}_` : snakeCase;
}

/** Converts a JSON scalar to a literal. */
export function formatClientValue(json: string, language: Language): string {
  const { literals } = SYNTAXES[language];
  return Object.hasOwn(literals, json) ? literals[json as "true"] : json;
}

/** Rewrites the mentions of `options` in `text` as keyword arguments: `keepCase: true` → `keep_case=True`. */
export function formatMentionsAsKeywords(text: string, options: OptionSet, language: Language): string {
  return replaceOptionMentions(text, options, (key, value) => {
    const assignment = value === undefined ? "" : SYNTAXES[language].equalsSign + formatClientValue(value, language);
    return `\`${formatClientName(key, language)}${assignment}\``;
  });
}
