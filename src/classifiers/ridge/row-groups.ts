// Ridge fits the means of groups of adjacent chunks if the works are long. Every word still contributes, and the fit is
// both faster, since its time is cubic in its rows, and more accurate on other works by the same authors.
import { groupBy, sampleEvenly } from "../../utils/lists.ts";
import type { TrainingSet, TrainingSize } from "../shared/types.ts";

const MIN_TRAINING_GROUPS = 800;
const MAX_TRAINING_GROUPS = 5000;
const GROUPS_PER_WORK = 4;
const GROUPS_PER_AUTHOR = 2;
/** Applies only if rows are averaged. */
const MAX_VALIDATION_ROWS = 600;

/** Complete works of one author that are held out together: the training groups from `startGroup` up to `endGroup`. */
export interface HoldOutUnit {
  authorId: number;
  startGroup: number;
  endGroup: number;
  rowCount: number;
  /** The rows to score by a fit without this unit, each with its index in the plan's `groups`. */
  validationRows: { row: number; groupIndex: number }[];
}

export interface GroupPlan {
  /** Sets of rows to average: the training groups, then each validation row that is not already a group by itself. */
  groups: number[][];
  trainingGroupCount: number;
  trainingRowCount: number;
  holdOutUnits: HoldOutUnit[];
}

type RowCounts = Pick<TrainingSize, "rowCount" | "workCount" | "authorCount">;

/** The limit is approximate, since no group spans two authors. */
function getMaxTrainingGroups({ workCount, authorCount }: RowCounts): number {
  const workGroupCount = Math.min(GROUPS_PER_WORK * workCount, MAX_TRAINING_GROUPS);
  return Math.max(MIN_TRAINING_GROUPS, workGroupCount, GROUPS_PER_AUTHOR * authorCount);
}

export function estimateGroupCounts(counts: RowCounts): { trainingGroupCount: number; groupCount: number } {
  const { rowCount } = counts;
  const trainingGroupCount = Math.min(rowCount, getMaxTrainingGroups(counts));
  return {
    trainingGroupCount,
    groupCount: trainingGroupCount + (trainingGroupCount < rowCount ? MAX_VALIDATION_ROWS : 0),
  };
}

function splitEvenly(rows: number[], groupCount: number): number[][] {
  const getStart = (groupIndex: number): number => Math.floor((groupIndex * rows.length) / groupCount);
  return Array.from({ length: groupCount }, (_, i) => rows.slice(getStart(i), getStart(i + 1)));
}

/** Takes the rows of each work, and merges the works that have fewer than `groupSize` rows. */
function mergeShortWorks(works: number[][], groupSize: number): number[][] {
  const mergedWorks: number[][] = [];
  let pendingRows: number[] | undefined;
  for (const workRows of works) {
    if (workRows.length >= groupSize) mergedWorks.push(workRows);
    else if (pendingRows && pendingRows.length < groupSize) pendingRows.push(...workRows);
    else mergedWorks.push((pendingRows = [...workRows]));
  }
  return mergedWorks;
}

export function planRowGroups(
  { authorIds, workIds, authorCount }: TrainingSet,
  needsValidationRows: boolean,
): GroupPlan {
  const counts = { rowCount: authorIds.length, workCount: new Set(workIds).size, authorCount };
  const maxGroupSize = Math.ceil(counts.rowCount / getMaxTrainingGroups(counts));
  const groups: number[][] = [];
  const holdOutUnits: HoldOutUnit[] = [];
  const candidates: { row: number; unit: HoldOutUnit }[] = [];
  for (const authorRows of groupBy(authorIds.keys(), (row) => authorIds[row])) {
    const works = groupBy(authorRows, (row) => workIds[row]);
    // An author with two works must keep two units, or neither work could be held out.
    const groupSize = Math.min(maxGroupSize, Math.ceil(authorRows.length / GROUPS_PER_AUTHOR));
    for (const unitRows of mergeShortWorks(works, groupSize)) {
      const startGroup = groups.length;
      groups.push(...splitEvenly(unitRows, Math.max(1, Math.round(unitRows.length / groupSize))));
      const unit: HoldOutUnit = {
        authorId: authorIds[unitRows[0]],
        startGroup,
        endGroup: groups.length,
        rowCount: unitRows.length,
        validationRows: [],
      };
      holdOutUnits.push(unit);
      if (needsValidationRows && works.length > 1) for (const row of unitRows) candidates.push({ row, unit });
    }
  }

  const trainingGroupCount = groups.length;
  const singletonGroups = new Map(
    groups.flatMap((rows, groupIndex) => (rows.length === 1 ? [[rows[0], groupIndex]] : [])),
  );
  for (const { row, unit } of maxGroupSize > 1 ? sampleEvenly(candidates, MAX_VALIDATION_ROWS) : candidates)
    unit.validationRows.push({ row, groupIndex: singletonGroups.get(row) ?? groups.push([row]) - 1 });
  return { groups, trainingGroupCount, trainingRowCount: authorIds.length, holdOutUnits };
}
