// Computes the s-normalized partial correlation of each query with each of its candidates.
import type { Job } from "../../../../engine/job.ts";
import { formatCount } from "../../../../utils/format.ts";
import { groupBy, sum } from "../../../../utils/lists.ts";
import type { Query, ReferenceSet } from "../core/reference-set.ts";
import type { FeatureEvidence } from "../core/types.ts";
import { buildRowWeights, findTopFeatures } from "./contributions.ts";
import kernelTask from "./kernel.task.ts";
import { type Pool, type Row, splitIntoPassages } from "./rows.ts";
import scoreTask, { type GroupScores, type Kernel, type TrialGroup } from "./score.task.ts";
import { SYMBOL_FAMILIES, type TokenSource } from "./symbols.ts";

/** Queries are scored in batches of about this many tokens, so that memory does not grow with their number. */
const MAX_BATCH_TOKENS = 3e6;
/** A query's row of the kernel takes about as much memory as this many tokens. */
const MIN_QUERY_TOKENS = 600;
const BYTES_PER_TOKEN = 150;
const BYTES_PER_KERNEL_ENTRY = 64;
const MS_PER_TOKEN = 3e-4;
const MS_PER_KERNEL_ENTRY = 1e-3;
const MULTIPLY_ADDS_PER_MS = 3e6;
/** A trial's medians cost as much as this many multiply-adds per row of the pool. */
const COHORT_COST = 60;

/** One query against one candidate. */
export interface Trial {
  /** Null if no text of the candidate, or no reference text, remains. */
  score: number | null;
  referenceAuthorCount: number;
  /** For the best candidate of an explained query. */
  features?: FeatureEvidence[];
}

interface ScoringContext {
  referenceSet: ReferenceSet;
  pool: Pool;
  source: TokenSource;
}

type PlannedGroup = TrialGroup & { trials: Trial[]; referenceAuthorCount: number };

const countTokens = (passages: Row): number => sum(passages.map(({ start, end }) => end - start));
const getRowKey = (row: Row): string => row.map(({ start, end }) => `${start}-${end}`).join();

/** Returns the rows of the kernel, and each query's index among them. A query that is a row of the pool shares it. */
function listRows(pool: Pool, queries: Query[]): { rows: Row[]; queryRows: number[] } {
  const rows = [...pool.rows];
  const indexByKey = new Map(rows.map((row, index) => [getRowKey(row), index]));
  const queryRows = queries.map(({ span }) => {
    const row = splitIntoPassages(span);
    return indexByKey.getOrInsertComputed(getRowKey(row), () => rows.push(row) - 1);
  });
  return { rows, queryRows };
}

/** Groups the trials by their candidate and their excluded texts, since excluding rows costs more than a trial does. */
function planTrials(
  { referenceSet, pool }: ScoringContext,
  queries: Query[],
  queryRows: number[],
): { trialLists: Trial[][]; groups: PlannedGroup[] } {
  const { authorIds, textIndicesByAuthor } = referenceSet;
  const listPoolRows = (textIndices: number[]): number[] =>
    textIndices.flatMap((index) => pool.rowIndicesByText[index]);
  const rowsByAuthor = textIndicesByAuthor.map(listPoolRows);
  const createGroup = (authorId: number, excludedTextIndices: number[]): PlannedGroup => {
    const hiddenRows = new Set(listPoolRows(excludedTextIndices));
    const excludedRows = hiddenRows.union(new Set(rowsByAuthor[authorId]));
    const excludedAuthorIds = [...new Set([authorId, ...excludedTextIndices.map((index) => authorIds[index])])].filter(
      (id) => rowsByAuthor[id].every((row) => excludedRows.has(row)),
    );
    return {
      knownRows: Uint32Array.from(rowsByAuthor[authorId].filter((row) => !hiddenRows.has(row))),
      excludedRows: Uint32Array.from(excludedRows),
      unknownRows: [],
      trials: [],
      referenceAuthorCount: rowsByAuthor.length - excludedAuthorIds.length,
    };
  };
  const groupsByExclusion = new Map<string, Map<number, PlannedGroup>>();
  const trialLists = queries.map(({ excludedTextIndices, candidateIds, rivalIds = [] }, queryIndex) => {
    const groupsByAuthor = groupsByExclusion.getOrInsertComputed(excludedTextIndices.join(), () => new Map());
    return [...candidateIds, ...rivalIds].map((authorId) => {
      const group = groupsByAuthor.getOrInsertComputed(authorId, () => createGroup(authorId, excludedTextIndices));
      const trial: Trial = { score: null, referenceAuthorCount: group.referenceAuthorCount };
      group.unknownRows.push(queryRows[queryIndex]);
      group.trials.push(trial);
      return trial;
    });
  });
  const groups = [...groupsByExclusion.values()].flatMap((groupsByAuthor) => [...groupsByAuthor.values()]);
  return { trialLists, groups: groups.filter((group) => group.knownRows.length > 0 && group.referenceAuthorCount > 0) };
}

async function scoreGroups(
  job: Job,
  kernel: Kernel,
  plannedGroups: TrialGroup[],
  keepsCoefficients: boolean,
): Promise<GroupScores[]> {
  if (plannedGroups.length === 0) return [];
  const groups = plannedGroups.map(({ knownRows, excludedRows, unknownRows }) => ({
    knownRows,
    excludedRows,
    unknownRows,
  }));
  const costs = groups.map(
    ({ excludedRows: { length }, unknownRows }) => length ** 2 + unknownRows.length * (length + COHORT_COST),
  );
  const estimatedMs = (kernel.poolSize * (kernel.rowCount * kernel.poolSize + sum(costs))) / MULTIPLY_ADDS_PER_MS;
  const plan = { stage: "verifying", itemCount: groups.length, estimatedMs };
  const threadResults = await job.run(scoreTask, { ...kernel, groups, keepsCoefficients }, plan);
  return threadResults.flat().sort((a, b) => a.groupIndex - b.groupIndex);
}

async function scoreBatch(
  context: ScoringContext,
  queries: Query[],
  explainedCount: number,
  job: Job,
): Promise<Trial[][]> {
  const poolSize = context.pool.rows.length;
  const { rows, queryRows } = listRows(context.pool, queries);
  const [tokenCount, entryCount] = [sum(rows.map(countTokens)), rows.length * poolSize];
  job.assertMemoryAvailable(
    BYTES_PER_TOKEN * tokenCount + BYTES_PER_KERNEL_ENTRY * entryCount,
    `Verifying against ${formatCount(poolSize, "passage")}`,
    "Pass fewer known texts and `impostors`.",
  );
  const keptRowCount = explainedCount && Math.max(poolSize - 1, ...queryRows.slice(0, explainedCount)) + 1;
  const estimatedMs = MS_PER_TOKEN * tokenCount + MS_PER_KERNEL_ENTRY * entryCount;
  const threadResults = await job.run(
    kernelTask,
    { source: context.source, rows, poolSize, keptRowCount, scalesFeatures: context.pool.scalesFeatures },
    { stage: "comparing", itemCount: SYMBOL_FAMILIES.length, estimatedMs },
  );
  const terms = threadResults.flat().sort((a, b) => a.familyIndex - b.familyIndex);
  const kernel = {
    terms: terms.map((term) => term.kernel),
    rowCount: rows.length,
    poolSize,
    penalty: context.pool.penalty,
  };
  const { trialLists, groups } = planTrials(context, queries, queryRows);
  for (const { groupIndex, scores } of await scoreGroups(job, kernel, groups, false))
    groups[groupIndex].trials.forEach((trial, index) => (trial.score = scores[index]));

  const bestTrials = trialLists.slice(0, explainedCount).flatMap((trials, queryIndex) => {
    const [trial] = trials
      .slice(0, queries[queryIndex].candidateIds.length)
      .filter(({ score }) => score !== null)
      .sort((a, b) => b.score! - a.score!);
    const ownGroup = groups.find((group) => group.trials.includes(trial));
    return ownGroup ? [{ ...ownGroup, trial, unknownRows: [queryRows[queryIndex]] }] : [];
  });
  const weightPairs = (await scoreGroups(job, kernel, bestTrials, true)).map(({ coefficients }, index) => {
    const { knownRows, unknownRows } = bestTrials[index];
    return [knownRows, unknownRows].map((sideRows, side) =>
      buildRowWeights(sideRows, coefficients[side], keptRowCount),
    );
  });
  const blocks = terms.flatMap((term) => term.blocks);
  findTopFeatures(blocks, weightPairs).forEach((features, index) => (bestTrials[index].trial.features = features));
  return trialLists;
}

/** Returns a trial for each candidate and then each rival of each query, with features for the first `explainedCount`. */
export async function scoreQueries(
  context: ScoringContext,
  queries: Query[],
  explainedCount: number,
  job: Job,
): Promise<Trial[][]> {
  let tokenCount = 0;
  const batches = groupBy(queries, ({ span }) => {
    tokenCount += Math.max(MIN_QUERY_TOKENS, countTokens(splitIntoPassages(span)));
    return Math.floor(tokenCount / MAX_BATCH_TOKENS);
  });
  const results: Trial[][][] = [];
  for (const batch of batches)
    results.push(await scoreBatch(context, batch, batch === batches[0] ? explainedCount : 0, job));
  return results.flat();
}
