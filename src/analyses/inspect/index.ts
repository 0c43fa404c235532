import { openCorpus } from "../../corpus/sources/open.ts";
import { type CorpusInput, type DocumentInfo, OPENED_CORPUS, type TextInfo } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { countSources } from "../../features/counting/count-sources.ts";
import { type TableSettings, wordOptions } from "../../features/options.ts";
import { labelCounts, tabulate } from "../../features/tables/tabulate.ts";
import { selectDocuments } from "../../features/tables/where.ts";
import type { FrequencyTable } from "../../features/types.ts";
import { defineOption } from "../../options/options.ts";
import { acceptInteger } from "../../options/values.ts";
import { formatCount } from "../../utils/format.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import type { InspectedText, InspectResult } from "./types.ts";
import { createWarnings, findDuplicateWarnings, findLabelWarnings } from "./warnings.ts";

function describeText(
  text: TextInfo,
  { file, format, encoding }: DocumentInfo,
  wordCount: number | null,
): InspectedText {
  return { ...text, file, format, encoding, words: wordCount };
}

async function readCorpus(
  input: CorpusInput,
  settings: TableSettings,
  job: Job,
): Promise<Omit<InspectResult, "warnings"> & { table: FrequencyTable }> {
  const corpus = await openCorpus(input, settings, job);
  if (corpus.kind !== "texts") {
    const table = await tabulate({ [OPENED_CORPUS]: corpus }, settings, job);
    const texts = table.texts.map((text, row) => {
      const info = { name: text.name, file: text.name, format: corpus.kind, encoding: null };
      return describeText(text, info, table.tokenCounts?.[row] ?? null);
    });
    return { table, texts, empty: [] };
  }
  const counts = await countSources(corpus.sources, settings, job);
  const fullTable = await labelCounts(counts, { ...settings, where: undefined }, job);
  const table = selectDocuments(fullTable, settings.where, job);
  const selectedNames = new Set(table.texts.map(({ name }) => name));
  const documents = counts.documents.filter(({ info }) => !info.isSkipped);
  return {
    table,
    texts: documents
      .filter(({ tokenCount }) => tokenCount > 0)
      .map(({ info, tokenCount }, row) => describeText(fullTable.texts[row], info, tokenCount))
      .filter(({ name }) => selectedNames.has(name)),
    empty: documents
      .filter(({ tokenCount }) => tokenCount === 0)
      .map(({ info }) => describeText({ name: info.name, author: null, work: info.name }, info, 0)),
  };
}

export default defineAnalysis({
  name: "inspect",
  summary: "List the texts of a corpus, and warn of problems that could invalidate a study.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options: { short: defineOption(acceptInteger(0), "warn of texts with fewer words than this", 2000), ...wordOptions },
  examples: ["burrows inspect novels", "burrows inspect plays --metadata plays.csv -o texts.csv"],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [CorpusInput], settings, job): Promise<InspectResult> {
    const { table, texts, empty } = await readCorpus(
      corpus,
      { ...settings, segment: undefined, features: "words" },
      job,
    );
    const shortTexts = texts.filter(({ words }) => words !== null && words < settings.short);
    const minLength = formatCount(settings.short, "word");
    const warnings = [
      ...(await findDuplicateWarnings(table, job)),
      ...findLabelWarnings(texts),
      ...createWarnings(
        "short",
        shortTexts,
        (names) => `Under ${minLength}, too few for reliable frequencies: ${names}.`,
      ),
      ...createWarnings("empty", empty, (names) => `No words, so excluded: ${names}.`),
    ];
    return { texts, empty, warnings };
  },
});
