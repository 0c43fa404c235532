// Schmidt (2008): authorship attribution by frequent words and collocations, with TiMBL as the classifier.
import { classifyMatrix } from "../../classifiers/knn/classify.ts";
import { knnOptions } from "../../classifiers/knn/options.ts";
import { buildClassificationReport } from "../../classifiers/metrics.ts";
import { classifierOptions } from "../../classifiers/options.ts";
import { fitPipeline, predictSamples } from "../../classifiers/pipeline.ts";
import { listLabeledSamples } from "../../classifiers/samples.ts";
import { tabulateTrainingTexts, vectorizeTexts } from "../../classifiers/vectorization.ts";
import { encodeLabels } from "../../clustering/labels.ts";
import type { CorpusInput } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import { defineOption, resolveOptions } from "../../options/options.ts";
import { acceptInteger } from "../../options/values.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { countWords, groupByAuthor, loadSplit, PAPER_TOKENIZATION, splitOptions } from "./corpus.ts";
import { buildConclusions, EXPERIMENTS, LEAKAGE_WARNING } from "./experiments.ts";
import { FEATURE_BLOCKS, PaperFeatures } from "./features.ts";
import type { ClassifierRun, Experiment, SchmidtResult } from "./types.ts";

/** Returns the author of each test text by the default classifier of `attribute`. */
async function predictWithDefaults(trainingInput: CorpusInput, testInput: CorpusInput, job: Job): Promise<string[]> {
  const settings = resolveOptions(classifierOptions);
  const table = await tabulateTrainingTexts(trainingInput, settings, job, {
    keepsAllFeatures: false,
    holdsOutWorks: false,
  });
  const { pipeline } = await fitPipeline(job, table, listLabeledSamples(table, job), settings);
  const { selection, samples } = await vectorizeTexts(testInput, pipeline, settings, job);
  return (await predictSamples(job, pipeline, selection, samples)).map(({ ranking }) => pipeline.authors[ranking[0]]);
}

export default defineAnalysis({
  name: "reproduce-schmidt",
  summary: "Run the experiments of Schmidt (2008) on words and collocations.",
  inputs: [
    { name: "corpus", kind: "corpus" },
    { name: "test", kind: "corpus", optional: true },
  ],
  options: { mfw: defineOption(acceptInteger(1, 5000), "number of features of each kind", 100), ...splitOptions },
  examples: ["burrows reproduce schmidt articles/ -o schmidt.html", "burrows reproduce schmidt train/ test/"],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run(
    [corpus, testCorpus]: [corpus: CorpusInput, test: CorpusInput | undefined],
    settings,
    job,
  ): Promise<SchmidtResult> {
    const [trainingArticles, testArticles] = await loadSplit(corpus, testCorpus, settings, job);
    const trainingCount = trainingArticles.length;
    const authors = [...groupByAuthor(trainingArticles).keys()];
    if (authors.length < 2)
      throw new InputError(`All training texts are by ${authors[0]}. Add texts by another author.`);
    job.emitNotice(
      `Training on ${formatCount(trainingCount, "text")} and testing on ${testArticles.length}. ${LEAKAGE_WARNING}`,
    );

    // The texts are counted twice more, which would repeat the notices about reading them.
    const silentJob = job.withoutNotices();
    const articles = [...trainingArticles, ...testArticles].map((article, row) => ({ ...article, row }));
    // Each text is treated as a separate work, so that every classifier is trained on the same texts.
    const texts = articles.map(({ info: { author }, content, row }) => ({ name: String(row), author, ...content }));
    const table = await tabulate(
      texts,
      { ...PAPER_TOKENIZATION, features: Object.values(FEATURE_BLOCKS).join("+"), keepMarkup: true },
      silentJob,
    );
    const features = new PaperFeatures(table, settings.mfw, job);

    const buildRun = (title: string, predictions: string[]): ClassifierRun => {
      const outcomes = testArticles.map(({ info: { author, work } }, i) => ({
        author,
        work,
        predicted: predictions[i],
      }));
      return { title, ...buildClassificationReport(authors, outcomes), predictions };
    };
    const classIds = encodeLabels(trainingArticles.map(({ info }) => info.author));
    const experiments: Experiment[] = [];
    for (const { title, kinds, paper } of EXPERIMENTS) {
      const matrix = { ...features.buildMatrix(kinds), classIds };
      for (const metric of ["N", "O"] as const) {
        const { voteResults } = await classifyMatrix(job, matrix, resolveOptions(knnOptions, { metric }));
        const predictions = voteResults.map(({ predictedClass }) => authors[predictedClass]);
        experiments.push({ features: kinds.join("+"), metric, paper, ...buildRun(title, predictions) });
      }
    }
    const defaultPredictions = await predictWithDefaults(
      texts.slice(0, trainingCount),
      texts.slice(trainingCount),
      silentJob,
    );
    const defaultRun = buildRun("The default classifier", defaultPredictions);

    const filteredCollocations = features.rankCollocations("filtered");
    const authorGroups = [...groupByAuthor(articles)].map(([author, group]) => {
      const rows = group.map(({ row }) => row);
      const trainingRows = rows.filter((row) => row < trainingCount);
      return { author, wordCount: countWords(group), rows, trainingRows, testRows: rows.slice(trainingRows.length) };
    });
    return {
      trainingTexts: trainingArticles.map(({ info }) => info),
      testTexts: testArticles.map(({ info }) => info),
      corpus: authorGroups.map(({ author, wordCount, rows, trainingRows, testRows }) => ({
        author,
        trainingTexts: trainingRows.length,
        testTexts: testRows.length,
        words: wordCount,
        meanLength: wordCount / rows.length,
        vocabulary: features.countDistinctWords(rows),
      })),
      bigrams: features.rankCollocations("unfiltered").bigrams,
      filteredBigrams: filteredCollocations.bigrams,
      collocationsPerAuthor: authorGroups.map(({ author, trainingRows, testRows }) => ({
        author,
        training: filteredCollocations.countPresent(trainingRows),
        test: filteredCollocations.countPresent(testRows),
      })),
      experiments,
      ours: defaultRun,
      conclusions: buildConclusions(experiments, defaultRun, authors.length),
    };
  },
});
