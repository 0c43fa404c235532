import { estimateLinkageBytes } from "../../clustering/agglomerative.ts";
import clusteringTask, { type FlatClustering } from "../../clustering/clustering.task.ts";
import { computeAdjustedRand, countLabels, encodeLabels } from "../../clustering/labels.ts";
import { computeLeafOrder, listMerges } from "../../clustering/linkage.ts";
import { CLUSTERINGS } from "../../clustering/scores.ts";
import type { TextInfo } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { selectionOptions, tableOptions } from "../../features/options.ts";
import { selectColumns } from "../../features/select.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import type { Tabulable } from "../../features/types.ts";
import { withLocationNames } from "../../measures/locations.ts";
import { computeDistanceMatrix } from "../../measures/matrix.ts";
import { methodOptions, mfwOption } from "../../measures/options.ts";
import { defineFlag, defineOption, type Settings } from "../../options/options.ts";
import { acceptInteger, acceptOneOf } from "../../options/values.ts";
import { InputError, LimitError, UsageError } from "../../utils/errors.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { buildDistanceSample } from "./distance-sample.ts";
import type { ClusterResult } from "./types.ts";

/** In the worst case the matrix is copied, and must fit in the 4 GiB of one thread. */
const MAX_TEXT_COUNT = 22_000;
/** The approximate time of one clustering for each cell of the matrix. */
const MS_PER_CELL = 5e-6;

const options = {
  mfw: mfwOption,
  method: defineOption(acceptOneOf(CLUSTERINGS), "ward, ward.D, complete, average, single or pam", "ward"),
  k: {
    ...defineOption(acceptInteger(1), "number of clusters; by default one per author, or else chosen by silhouette"),
    short: "k",
  },
  maxK: defineOption(acceptInteger(2, 1000), "largest number of clusters to try when choosing by silhouette", 50),
  precomputed: defineFlag('read the corpus as a square distance matrix, as "burrows distances" writes it'),
  ...methodOptions,
  ...selectionOptions,
  ...tableOptions,
};

type ClusterSettings = Settings<typeof options>;

/** The texts are available before their matrix is computed, so that an infeasible job fails early. */
interface DistanceSource extends Pick<ClusterResult, "measure" | "mfw"> {
  texts: TextInfo[];
  getMatrix(): Float64Array | Promise<Float64Array>;
}

async function openCorpusSource(corpus: Tabulable, settings: ClusterSettings, job: Job): Promise<DistanceSource> {
  const table = await tabulate(corpus, settings, job, { maxMfw: settings.mfw });
  const selection = selectColumns(table, settings, [settings.mfw], job);
  const isUpperTriangleOnly = settings.method !== "pam";
  const method = { ...settings, isForClustering: true };
  return {
    texts: table.texts,
    measure: settings.measure,
    mfw: selection.widths[0],
    getMatrix: () =>
      withLocationNames(table, selection, computeDistanceMatrix(job, selection, method, { isUpperTriangleOnly })),
  };
}

async function openPrecomputedSource(corpus: Tabulable, settings: ClusterSettings, job: Job): Promise<DistanceSource> {
  const { readPrecomputedDistances } = await import("./precomputed.ts");
  const { texts, matrix } = await readPrecomputedDistances(corpus, settings, job);
  return { texts, measure: "precomputed", mfw: null, getMatrix: () => matrix };
}

/** Labels carry no information about clusters if all are equal, or if no two are. */
function isInformative(authors: Uint32Array): boolean {
  return countLabels(authors) > 1 && countLabels(authors) < authors.length;
}

/** Returns the values of k to try, in descending order. */
function chooseClusterCounts(
  texts: readonly TextInfo[],
  { k, maxK }: ClusterSettings,
): { clusterCounts: number[]; chosenBy: ClusterResult["chosenBy"] } {
  if (k !== undefined && k > texts.length) {
    throw new UsageError(
      `\`k\` requests ${formatCount(k, "cluster")}, but there are only ${formatCount(texts.length, "text")}.`,
    );
  }
  if (k !== undefined) return { clusterCounts: [k], chosenBy: "option" };
  const authors = encodeLabels(texts.map(({ author }) => author));
  if (texts.every(({ author }) => author !== null) && isInformative(authors))
    return { clusterCounts: [countLabels(authors)], chosenBy: "authors" };
  const maxCount = Math.min(maxK, texts.length - 1);
  return {
    clusterCounts: Array.from({ length: maxCount - 1 }, (_, index) => maxCount - index),
    chosenBy: "silhouette",
  };
}

function assertFeasible(
  job: Job,
  textCount: number,
  itemCount: number,
  { method, precomputed }: ClusterSettings,
): void {
  const sizeHint = "Use fewer texts or a longer `segment`.";
  if (textCount < 3)
    throw new InputError("Clustering needs at least 3 texts. Add texts, or split them with `segment`.");
  if (textCount > MAX_TEXT_COUNT) {
    throw new LimitError(
      `Clustering takes at most ${formatInteger(MAX_TEXT_COUNT)} texts, not ${formatInteger(textCount)}. ${sizeHint}`,
    );
  }
  const matrixBytes = 8 * textCount ** 2;
  const newMatrixBytes = precomputed ? 0 : matrixBytes;
  const pamThreadCount = method === "pam" ? Math.min(itemCount, job.engine.threads) : 0;
  job.assertMemoryAvailable(
    method === "pam"
      ? newMatrixBytes + pamThreadCount * matrixBytes
      : newMatrixBytes / 2 + estimateLinkageBytes(textCount, method),
    `Clustering ${formatCount(textCount, "text")}`,
    pamThreadCount > 1 ? "Set `k`, or use fewer `threads`." : sizeHint,
  );
}

function computeAuthorAgreement(texts: ClusterResult["texts"]): number | null {
  const labeledTexts = texts.filter(({ author }) => author !== null);
  const authors = encodeLabels(labeledTexts.map(({ author }) => author));
  if (!isInformative(authors)) return null;
  return computeAdjustedRand(authors, encodeLabels(labeledTexts.map(({ cluster }) => cluster)));
}

function orderByCluster({ labels, silhouetteWidths }: FlatClustering): number[] {
  return [...labels.keys()].sort((a, b) => labels[a] - labels[b] || silhouetteWidths[b] - silhouetteWidths[a]);
}

export default defineAnalysis({
  name: "cluster",
  summary: "Group the texts by style, hierarchically or around medoids.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options,
  examples: [
    "burrows cluster novels/",
    "burrows cluster novels/ --measure burrows --mfw 500 --method average -o tree.nwk",
    "burrows cluster anonymous/ --method pam -k 4",
  ],
  capabilities: { acceptsCounts: true },
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [corpus: Tabulable], settings, job): Promise<ClusterResult> {
    const { transform, norm, method, maxK } = settings;
    const source = await (settings.precomputed ? openPrecomputedSource : openCorpusSource)(corpus, settings, job);
    const textCount = source.texts.length;
    const { clusterCounts, chosenBy } = chooseClusterCounts(source.texts, settings);
    const itemCount = method === "pam" ? clusterCounts.length : 1;
    assertFeasible(job, textCount, itemCount, settings);

    const distances = await source.getMatrix();
    const plan = { stage: "clustering", itemCount, estimatedMs: itemCount * textCount ** 2 * MS_PER_CELL };
    const threadResults = await job.run(clusteringTask, { distances, method, clusterCounts }, plan);
    const candidates = threadResults.flat().sort((a, b) => a.k - b.k);
    const clustering = candidates.reduce((best, candidate) =>
      candidate.meanSilhouette > best.meanSilhouette ? candidate : best,
    );
    if (chosenBy === "silhouette") {
      const hint = clustering.k === maxK ? " That is the largest number that was tried: raise `maxK` to try more." : "";
      job.emitNotice(`The mean silhouette width is highest with ${formatCount(clustering.k, "cluster")}.${hint}`);
    }

    const texts = source.texts.map((text, row) => ({
      ...text,
      cluster: clustering.labels[row] + 1,
      silhouette: clustering.silhouetteWidths[row],
    }));
    const merges = clustering.dendrogram ? listMerges(clustering.dendrogram) : null;
    const order = merges ? computeLeafOrder(merges) : orderByCluster(clustering);
    const result: ClusterResult = {
      texts,
      measure: source.measure,
      transform,
      norm,
      mfw: source.mfw,
      method,
      k: clustering.k,
      chosenBy,
      silhouette: clustering.meanSilhouette,
      candidates: candidates.map(({ k, meanSilhouette }) => ({ k, silhouette: meanSilhouette })),
      ari: computeAuthorAgreement(texts),
      merges,
      order,
      medoids: clustering.medoids ?? null,
      objective: clustering.objective ?? null,
      ...buildDistanceSample(distances, order),
    };
    // Only the upper triangle is always computed. The accessor is not enumerable, so that the result can be cloned.
    const getDistance = (a: number, b: number): number => distances[Math.min(a, b) * textCount + Math.max(a, b)];
    return Object.defineProperty(result, "distance", { value: getDistance });
  },
});
