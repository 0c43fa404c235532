import type { TextInfo } from "../../corpus/types.ts";
import { selectionOptions, tableOptions } from "../../features/options.ts";
import { selectColumns } from "../../features/select.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import type { Tabulable } from "../../features/types.ts";
import { estimateStoredCellCount } from "../../measures/cost.ts";
import { withLocationNames } from "../../measures/locations.ts";
import { assertMeasurable, parseMethod } from "../../measures/method.ts";
import { methodOptions, mfwOption, pickMethod } from "../../measures/options.ts";
import { defineOption, mentionOption, type Settings } from "../../options/options.ts";
import { acceptInteger, acceptList, acceptNumber, acceptOneOf, acceptString } from "../../options/values.ts";
import { InputError, UsageError } from "../../utils/errors.ts";
import { formatList } from "../../utils/format.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import explainTask, { type ExplainTaskInput } from "./explain.task.ts";
import { findDecomposition } from "./pair.ts";
import type { ExplainResult } from "./types.ts";
import { resolveWords } from "./words.ts";

const SECTIONS = ["pair", "profiles", "separators", "lengths", "distributions"] as const;
type Section = (typeof SECTIONS)[number];

const options = {
  text: defineOption(acceptString("NAME"), "show each word's contribution to the distance from this text"),
  against: defineOption(acceptString("NAME"), "the text to compare with; by default the nearest from another work"),
  author: defineOption(acceptString("NAME"), "show this author's key profile"),
  part: defineOption(
    acceptList(acceptOneOf(SECTIONS)),
    `${formatList(SECTIONS, "or")}; by default those that \`text\` and \`author\` imply, or else all`,
  ),
  top: defineOption(acceptInteger(1), "number of words in each list", 20),
  consistency: defineOption(
    acceptNumber(0.5, 1),
    "minimum fraction of an author's texts in which a key word's z-score has the same sign",
    0.9,
  ),
  mfw: mfwOption,
  ...methodOptions,
  ...selectionOptions,
  ...tableOptions,
};

/** An empty set means every section that the labels allow. */
function getRequestedSections(settings: Settings<typeof options>): Set<Section> {
  const { text, against, author } = settings;
  const sections = new Set(settings.part);
  if (text === undefined && (against !== undefined || sections.has("pair")))
    throw new UsageError("Explaining a distance needs a first text. Name it with `text`.");
  if (text !== undefined && !findDecomposition(parseMethod(settings))) {
    throw new UsageError(
      `${mentionOption("measure", settings.measure)} is not a sum over words, so it cannot be decomposed for \`text\`. Try cosine.`,
      { code: "CONFLICTING_OPTIONS" },
    );
  }
  if (text !== undefined) sections.add("pair");
  if (author !== undefined) sections.add("profiles");
  return sections;
}

/** Returns the index of `name`, which is the value of the option `optionKey`. Throws an InputError if it is absent. */
function findNameIndex(names: readonly string[], name: string, optionKey: string): number {
  if (names.includes(name)) return names.indexOf(name);
  const stem = name.toLowerCase().replace(/\.\w+$/, "");
  const similarNames = names.filter((candidate) => candidate.toLowerCase().includes(stem));
  const suggestions = formatList(similarNames.length > 0 ? similarNames : names, "and", 5);
  throw new InputError(`${mentionOption(optionKey, name)} is not in the corpus. It has ${suggestions}.`, {
    option: optionKey,
  });
}

/** For each section that the labels do not allow, returns what it requires. */
function findUnmetRequirements(texts: readonly TextInfo[], authorCount: number): Partial<Record<Section, string>> {
  const labeledCount = texts.filter(({ author }) => author !== null).length;
  if (authorCount === 0) return { profiles: "author labels", separators: "author labels" };
  return authorCount < 2 || authorCount === labeledCount
    ? { separators: "two authors, and two texts by one of them" }
    : {};
}

export default defineAnalysis({
  name: "explain",
  summary: "Show which words contribute to a distance, characterize an author or distinguish authors.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options,
  examples: [
    "burrows explain novels/",
    "burrows explain novels/ --text hardy_tess --against dickens_oliver --measure burrows",
    "burrows explain novels/ --author hardy --top 50",
    "burrows explain novels/ --part lengths --mfw 500 -o lengths.csv",
  ],
  tasks: [explainTask],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [corpus: Tabulable], settings, job): Promise<ExplainResult> {
    const { measure, text, against, author, consistency: minConsistency, top: wordCount } = settings;
    const requestedSections = getRequestedSections(settings);
    const table = await tabulate(corpus, settings, job, { maxMfw: settings.mfw });
    const { texts } = table;
    // Profiles use z-scores, whatever the measure is.
    assertMeasurable({ measure: "cosine", transform: "none", norm: "none" }, texts.length);

    const authors = [...new Set(texts.flatMap((textInfo) => textInfo.author ?? []))];
    const unmetRequirements = findUnmetRequirements(texts, authors.length);
    const shouldInclude = (section: Section): boolean => {
      const requirement = unmetRequirements[section];
      if (!requirement) return requestedSections.size === 0 || requestedSections.has(section);
      if (requestedSections.has(section))
        throw new InputError(
          `The ${section} need ${requirement}. Name the files author_title.txt, or pass \`metadata\`.`,
        );
      if (requestedSections.size === 0) job.emitNotice(`The ${section} are omitted: they need ${requirement}.`);
      return false;
    };
    const profileSettings = shouldInclude("profiles") ? { author, minConsistency, wordCount } : undefined;
    if (author !== undefined) findNameIndex(authors, author, "author");
    const textNames = texts.map(({ name }) => name);
    const secondText = against === undefined ? undefined : findNameIndex(textNames, against, "against");

    const selection = selectColumns(table, settings, [settings.mfw], job);
    const input: ExplainTaskInput = {
      selection,
      texts,
      method: pickMethod(settings),
      pairSettings:
        text === undefined ? undefined : { firstText: findNameIndex(textNames, text, "text"), secondText, wordCount },
      profileSettings,
      discriminativeFeatureCount: shouldInclude("separators") ? wordCount : undefined,
      includesLengths: shouldInclude("lengths"),
      includesDistributions: shouldInclude("distributions"),
    };
    const plan = { stage: "explaining", itemCount: 1, estimatedMs: estimateStoredCellCount(selection) / 1e4 };
    const [{ lengths, distributions, ...columnLists }] = await withLocationNames(
      table,
      selection,
      job.run(explainTask, input, plan),
    );

    const wordLists = resolveWords(table, selection, columnLists);
    return { texts, measure, mfw: selection.widths[0], ...wordLists, lengths, distributions };
  },
});
