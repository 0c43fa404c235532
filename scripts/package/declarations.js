// Describes the functions of a client package, from the declarations of the analyses and of the private server's
// operations. The generators of signatures and help read this.
import { ANALYSIS_NAMES } from "../../src/analyses/registry.ts";
import { fittingOptions } from "../../src/classifiers/options.ts";
import { figureOptions } from "../../src/figures/options.ts";
import { seedOption } from "../../src/options/options.ts";
import { OPERATION_NAMES } from "../../src/private-server/job/operation-names.ts";
import { callOptions, loadOperation } from "../../src/private-server/job/operations.ts";
import {
  formatClientName,
  formatClientValue,
  formatMentionsAsKeywords,
} from "../../src/private-server/job/spelling.ts";

const INPUT_HELP = {
  corpus: "texts, a frequency table or an index, or their path",
  examples: "rows of feature values with their classes, or the path of a file in TiMBL's formats",
  matrix: "a dense or sparse matrix, with a row per text",
  path: "the path of the file",
};

/** The help of such an option describes the file that its flag names. */
const ALTERNATIVES_TO_PATH = {
  wordList: "a list of words, or the path of a file",
  metadata: "a data frame, or the path of a file",
  corpus: "a corpus, or its path",
};

const formatSentence = (text) => `${text}.`.replace(/\.\.$/, ".");

function describeInput({ name, kind, optional, replacedBy, multiple, acceptsModel }, language) {
  const alternatives = [multiple && "a list of several corpora", acceptsModel && "a model"].filter(Boolean);
  return {
    name: formatClientName(name, language),
    kind,
    isOptional: Boolean(optional || replacedBy),
    isMultiple: Boolean(multiple),
    acceptsModel: Boolean(acceptsModel),
    help: formatSentence([INPUT_HELP[kind], ...alternatives].join("; or ")),
  };
}

function describeOptions(options, language) {
  return Object.entries(options).map(([key, { type, help, defaultValue }]) => {
    const defaultText =
      defaultValue === undefined ? undefined : formatClientValue(JSON.stringify(defaultValue), language);
    const sentences = [
      defaultText === undefined ? help : `${help} (default: ${defaultText})`,
      ALTERNATIVES_TO_PATH[type.kind] && `Pass ${ALTERNATIVES_TO_PATH[type.kind]}`,
    ];
    return {
      name: formatClientName(key, language),
      kind: type.kind,
      isList: Boolean(type.repeatable),
      choices: type.choices,
      help: formatMentionsAsKeywords(sentences.filter(Boolean).map(formatSentence).join(" "), options, language),
    };
  });
}

/**
 * `language` is "python" or "r". Every option of a function defaults to None or NULL, which leaves the default to the
 * engine, since passing a default value can differ from omitting the option.
 */
export async function describeClient(language) {
  const functions = [];
  for (const route of [...ANALYSIS_NAMES, ...OPERATION_NAMES]) {
    const { summary, inputs, options, returns, loadReport } = await loadOperation(route);
    if (!returns) continue;
    functions.push({
      name: formatClientName(route, language),
      route,
      summary: formatMentionsAsKeywords(summary, options, language),
      inputs: inputs.map((input) => describeInput(input, language)),
      options: describeOptions({ ...options, ...callOptions }, language),
      returns,
      hasFigures: Boolean(loadReport),
    });
  }
  const { options: vocabularyOptions } = await loadOperation("fit-vocabulary");
  return {
    functions,
    figureOptions: describeOptions(figureOptions, language),
    vectorizerOptions: describeOptions({ ...vocabularyOptions, ...callOptions }, language),
    classifierOptions: describeOptions({ ...fittingOptions, seed: seedOption, ...callOptions }, language),
  };
}
