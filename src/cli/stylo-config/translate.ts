// The options that reproduce stylo's settings. docs/stylo.md has the same mapping as a table.
import { loadWordList } from "../../features/bundled-lists.ts";
import type { OptionSet } from "../../options/options.ts";
import { formatList } from "../../utils/format.ts";
import { rejectSetting, type StyloSettings } from "./settings.ts";

export interface StyloProject {
  settings: StyloSettings;
  analysisName: string;
  options: OptionSet;
  /** The options that flags set. */
  flagValues: Record<string, unknown>;
  /** Returns the entries of the project's wordlist.txt. */
  readWordList(): unknown;
}

/**
 * Each function returns the value of one option, or undefined for its default. It is called only if the command has the
 * option and no flag sets it, so that a flag can replace a setting that is not supported.
 */
type Translations = Record<string, () => unknown>;

const PRONOUN_LANGUAGES = [
  "English",
  "Latin",
  "Polish",
  "Hungarian",
  "French",
  "Italian",
  "Spanish",
  "Dutch",
  "German",
];
const TOKENIZERS = {
  ...Object.fromEntries(PRONOUN_LANGUAGES.map((language) => [language, "stylo:Other"])),
  ...Object.fromEntries(
    ["English.all", "English.contr", "English", "Latin.corr", "CJK", "Other"].map((mode) => [mode, `stylo:${mode}`]),
  ),
};
const MEASURES = Object.fromEntries(
  "delta argamon eder simple entropy manhattan euclidean canberra cosine wurzburg minmax"
    .split(" ")
    .map((name) => [name, `stylo:${name}`]),
);
const LINKAGES = {
  "ward.D": "ward.D",
  ward: "ward.D",
  "ward.D2": "ward",
  complete: "complete",
  average: "average",
  single: "single",
};
const DROPPED_ELEMENTS = {
  plain: undefined,
  html: undefined,
  xml: undefined,
  "xml.drama": "speaker",
  "xml.notitles": "head",
};
const MAX_STEP_COUNT = 10_000;

/** Returns what `choices` has for the value of the setting `name`. */
function mapSetting<T>(settings: StyloSettings, name: keyof StyloSettings, choices: Record<string, T>): T {
  const value = String(settings[name]).replace(/^dist\./, "");
  if (Object.hasOwn(choices, value)) return choices[value];
  return rejectSetting(settings, name, `Use ${formatList(Object.keys(choices), "or")}.`);
}

/** Returns the values from NAME.min to NAME.max, or only the last if the option takes one, as stylo shows the last. */
function listSteps({ settings, options }: StyloProject, name: "mfw" | "culling", limit: number): number | number[] {
  const [max, step] = [Math.min(settings[`${name}.max`], limit), settings[`${name}.incr`]];
  const min = Math.min(settings[`${name}.min`], max);
  const stepCount = min === max ? 1 : Math.floor((max - min) / step) + 1;
  if (!(stepCount > 0 && stepCount <= MAX_STEP_COUNT)) rejectSetting(settings, `${name}.incr`, "Use a larger step.");
  const steps = Array.from({ length: stepCount }, (_, index) => min + index * step);
  return options[name].type.repeatable ? steps : steps.at(-1)!;
}

function translateSampling(settings: StyloSettings): Translations {
  const size = settings["sample.size"];
  const isRandom = settings.sampling === "random.sampling";
  return {
    segment: () =>
      mapSetting(settings, "sampling", { "no.sampling": undefined, "normal.sampling": size, "random.sampling": size }),
    overlap: () => (settings.sampling === "normal.sampling" && settings["sample.overlap"]) || undefined,
    samples() {
      if (isRandom && settings["sampling.with.replacement"])
        rejectSetting(settings, "sampling.with.replacement", "Set it to FALSE.");
      return isRandom ? settings["number.of.samples"] : undefined;
    },
    sample: () => (isRandom ? "bag" : undefined),
  };
}

function translateCounting({ settings, options }: StyloProject): Translations {
  const ngramSize = settings["ngram.size"];
  return {
    encoding: () => (/^(utf-?8|native\.enc)$/i.test(settings.encoding) ? undefined : settings.encoding),
    dropElements: () => mapSetting(settings, "corpus.format", DROPPED_ELEMENTS),
    tokenizer: () => mapSetting(settings, "corpus.lang", TOKENIZERS),
    keepCase: () => settings["preserve.case"] || undefined,
    features: () => `${mapSetting(settings, "analyzed.features", { w: "words", c: "chars" })}:${ngramSize}`,
    ...("segment" in options && translateSampling(settings)),
  };
}

async function listStopWords(settings: StyloSettings): Promise<string[] | undefined> {
  // stylo removes the features that equal a listed word, and no n-gram does.
  if (settings["analyzed.features"] !== "w" || settings["ngram.size"] !== 1) return undefined;
  const stopwords = [...settings["stop.words"]];
  if (settings["delete.pronouns"]) {
    const [language] = settings["corpus.lang"].split(".");
    if (!PRONOUN_LANGUAGES.includes(language))
      rejectSetting(settings, "delete.pronouns", `There is no list for ${language}: pass one as \`stopwords\`.`);
    stopwords.push(...(await loadWordList(`pronouns:${language}`)));
  }
  return stopwords.length > 0 ? stopwords : undefined;
}

function translateSelection(project: StyloProject): Translations {
  const { settings, analysisName } = project;
  const cutoff = settings["mfw.list.cutoff"];
  const words = (): unknown => (settings["use.existing.wordlist"] ? project.readWordList() : undefined);
  // stylo writes its table of frequencies before any selection.
  if (analysisName === "count") return { mfw: () => cutoff, words };
  return {
    mfw: () => listSteps(project, "mfw", cutoff),
    culling: () => listSteps(project, "culling", 100),
    skip: () => settings["start.at"] - 1 || undefined,
    cutoff: () => (settings["use.existing.wordlist"] ? undefined : cutoff),
    words,
    stopwords: () => listStopWords(settings),
  };
}

function translateClassifier({ settings }: StyloProject): string {
  const trainingOnlyHint = "Only the known texts are used for that: set it to FALSE.";
  for (const name of ["z.scores.of.all.samples", "reference.wordlist.of.all.samples"] as const)
    if (settings[name]) rejectSetting(settings, name, trainingOnlyHint);
  if (settings["culling.of.all.samples"] && settings["culling.max"] > 0)
    rejectSetting(settings, "culling.of.all.samples", trainingOnlyHint);
  if (settings["cv.folds"] > 0) rejectSetting(settings, "cv.folds", "Set it to 0, and use burrows evaluate --folds.");
  if (settings["classification.method"] === "knn") {
    if (settings["k.value"] !== 1) rejectSetting(settings, "k.value", "Set it to 1.");
    if (settings["l.value"] > 1) rejectSetting(settings, "l.value", "Set it to 0.");
  }
  // With k = 1, stylo's knn is the nearest text by Euclidean distance.
  return mapSetting(settings, "classification.method", { delta: "delta", svm: "svm", nsc: "nsc", knn: "delta" });
}

function translateMethod(project: StyloProject): Translations {
  const { settings, analysisName, options, flagValues } = project;
  const measure = (): string => mapSetting(settings, "distance.measure", MEASURES);
  if (analysisName === "project") {
    const getMethod = (): string =>
      mapSetting(settings, "analysis.type", { PCR: "pca", PCV: "pca", MDS: "mds", CA: "mds", BCT: "mds" });
    return {
      method: getMethod,
      covariance: () => (settings["analysis.type"] === "PCV" && flagValues.method !== "mds") || undefined,
      measure: () => ((flagValues.method ?? getMethod()) === "mds" ? measure() : undefined),
    };
  }
  if (analysisName === "zeta") {
    return {
      method: () => mapSetting(settings, "oppose.method", { "craig.zeta": "craig", "eder.zeta": "eder" }),
      slice: () => settings["text.slice.length"],
      overlap: () => settings["text.slice.overlap"],
      minCount: () => settings["rare.occurrences.threshold"] + 1,
      threshold: () => settings["zeta.filter.threshold"],
    };
  }
  if ("classifier" in options || analysisName === "rolling") {
    const measures: Record<string, () => string> = { delta: measure, knn: () => MEASURES.euclidean };
    return {
      classifier: () => translateClassifier(project),
      by: () => mapSetting(settings, "classification.method", { delta: "nearest", knn: "nearest" }),
      measure: () => measures[(flagValues.classifier as string | undefined) ?? settings["classification.method"]]?.(),
      window: () => settings["slice.size"],
      step: () => settings["slice.size"] - settings["slice.overlap"],
    };
  }
  return {
    measure,
    method: () => mapSetting(settings, "linkage", LINKAGES),
    strength: () => settings["consensus.strength"],
    ...(analysisName === "consensus" && {
      neighbours: () => settings["linked.neighbors"],
      weights: () => settings["edge.weights"],
    }),
  };
}

/** Returns the values of the command's options, other than those that flags set. */
export async function translateStyloSettings(project: StyloProject): Promise<Record<string, unknown>> {
  const { settings, options, flagValues } = project;
  if (!settings["relative.frequencies"]) rejectSetting(settings, "relative.frequencies", "Set it to TRUE.");
  if (settings["use.custom.list.of.files"])
    rejectSetting(settings, "use.custom.list.of.files", "Set it to FALSE, and pass the files as the corpus.");
  const translations = {
    ...(!settings["use.existing.freq.tables"] && translateCounting(project)),
    ...translateSelection(project),
    ...translateMethod(project),
  };
  if (!("features" in options) && (settings["analyzed.features"] !== "w" || settings["ngram.size"] !== 1))
    rejectSetting(
      settings,
      settings["ngram.size"] === 1 ? "analyzed.features" : "ngram.size",
      "This command counts single words.",
    );
  const values: Record<string, unknown> = {};
  for (const [key, translate] of Object.entries(translations)) {
    const value = key in options && !(key in flagValues) ? await translate() : undefined;
    if (value !== undefined) values[key] = value;
  }
  return values;
}
