// The classification and agreement curves. An item is a held-out work, whose texts are replaced by fragments. Ranks and
// z-scores come from the other works, at full length.
import type { TextLabels } from "../../../clustering/scores.ts";
import type { Handle } from "../../../engine/generated/kernels.ts";
import { castPointer, offsetPointer } from "../../../engine/pointers.ts";
import { defineTask } from "../../../engine/task.ts";
import type { Workspace } from "../../../engine/workspace.ts";
import { RowWindow } from "../../../features/frequencies.ts";
import { selectColumns } from "../../../features/select.ts";
import type { FrequencyTable, Selection } from "../../../features/types.ts";
import { DistanceCalculator } from "../../../measures/distance-calculator.ts";
import { sum } from "../../../utils/lists.ts";
import { Random } from "../../../utils/random.ts";
import { type CurveExperiment, FragmentSampler, getTextLength, SILENT_JOB } from "./fragments.ts";

/** The texts of a work are classified in batches of about this many draws, so that memory does not grow with the work. */
const DRAWS_PER_BATCH = 2048;

interface ClassificationCurveInput extends CurveExperiment {
  /** The counts of the full texts. */
  table: FrequencyTable;
  labels: TextLabels;
  /** Output, indexed by length and repeat: the number of texts that were attributed to their author. */
  correctCounts: Int32Array;
  /** Output, likewise: the number of texts whose two fragments were attributed to the same author. */
  agreementCounts: Int32Array;
}

/** The fragments of one text for one length and repeat. There are two if the text is long enough. */
interface FragmentDraw {
  text: number;
  trialIndex: number;
  length: number;
  fragmentCount: number;
  random: Random;
}

function planDraws({ stream, lengths, repeatCount, seed }: CurveExperiment, text: number): FragmentDraw[] {
  const textLength = getTextLength(stream, text);
  return lengths.flatMap((length, lengthIndex) =>
    Array.from({ length: repeatCount }, (_, repeatIndex) => ({
      text,
      trialIndex: lengthIndex * repeatCount + repeatIndex,
      length: Math.min(length, textLength),
      fragmentCount: 2 * length <= textLength ? 2 : 1,
      random: new Random(seed, length, repeatIndex, text),
    })),
  );
}

/** Returns the frequencies of the selected texts, followed by those of the fragments. */
function loadTextsAndFragments(
  workspace: Workspace,
  experiment: CurveExperiment,
  selection: Selection,
  draws: FragmentDraw[],
): Handle<"SparseRows"> {
  const { kernels } = workspace;
  const [featureCount] = selection.widths;
  const [block] = selection.blocks;
  const lengths = draws.flatMap(({ length, fragmentCount }) => Array.from({ length: fragmentCount }, () => length));
  const cellCapacity =
    selection.textCount * featureCount + sum(lengths.map((length) => Math.min(length, featureCount)));
  const rows = kernels.allocateSparseRows(selection.textCount + lengths.length, featureCount, cellCapacity);

  workspace.withScope(() => {
    const columnMap = workspace.allocate(Int32Array, block.rows.width);
    workspace.view(Int32Array, columnMap, block.rows.width).fill(-1).set(block.columnMap);
    const mapLength = block.columnMap.length;
    const sorter = kernels.createCellSorter(featureCount);
    const window = new RowWindow(workspace, block.rows, false);
    for (const row of selection.rowIndices!) {
      const { columns, values, cellCount: count } = window.loadRow(row);
      kernels.appendFrequencies(
        rows,
        columns,
        values,
        window.isFloat64,
        count,
        block.totals![row],
        columnMap,
        mapLength,
      );
      kernels.finishSparseRow(rows, sorter);
    }

    const tokens = workspace.allocate(Uint32Array, 2 * lengths.reduce((max, length) => Math.max(max, length)));
    const samplers = new Map<number, FragmentSampler>();
    for (const { text, length, fragmentCount, random } of draws) {
      const sampler = samplers.getOrInsertComputed(text, () => new FragmentSampler(workspace, experiment, text));
      sampler.drawFragments(length, fragmentCount, random, tokens);
      // As u32, the column −1 is the id of an absent feature.
      kernels.remapIds(tokens, fragmentCount * length, castPointer(columnMap), tokens);
      for (let fragment = 0; fragment < fragmentCount; fragment++)
        kernels.appendTokenRow(rows, sorter, offsetPointer(Uint32Array, tokens, fragment * length), length, length);
    }
  });
  return rows;
}

/** `selection` has the known texts. */
function classifyFragments(
  workspace: Workspace,
  input: ClassificationCurveInput,
  selection: Selection,
  draws: FragmentDraw[],
): void {
  const { authors } = input.labels;
  const knownTexts = selection.rowIndices!;
  const knownCount = knownTexts.length;
  const queryCount = sum(draws.map(({ fragmentCount }) => fragmentCount));
  const rows = loadTextsAndFragments(workspace, input, selection, draws);
  const distances = workspace.allocate(Float64Array, queryCount * knownCount);
  const nearestIndices = workspace.allocate(Uint32Array, queryCount);
  const calculator = DistanceCalculator.fromRows(workspace, rows, input.method, { fittedRowCount: knownCount });
  calculator.writeRectangle(
    [knownCount, knownCount + queryCount, 0, knownCount],
    selection.widths[0],
    distances,
    knownCount,
  );
  workspace.kernels.findRowArgmins(distances, queryCount, knownCount, nearestIndices);

  const predictions = workspace
    .copyOut(Uint32Array, nearestIndices, queryCount)
    .map((index) => authors[knownTexts[index]]);
  let query = 0;
  for (const { text, trialIndex, fragmentCount } of draws) {
    if (predictions[query] === authors[text]) Atomics.add(input.correctCounts, trialIndex, 1);
    if (fragmentCount === 2 && predictions[query] === predictions[query + 1])
      Atomics.add(input.agreementCounts, trialIndex, 1);
    query += fragmentCount;
  }
}

function classifyWork(workspace: Workspace, input: ClassificationCurveInput, heldOutWork: number): void {
  const { works } = input.labels;
  const rowIndices = [...works.keys()].filter((text) => works[text] !== heldOutWork);
  const heldOutTexts = [...works.keys()].filter((text) => works[text] === heldOutWork);
  const selection = selectColumns(input.table, input.selectionSettings, [input.mfw], SILENT_JOB, { rowIndices });
  const batchLength = Math.ceil(DRAWS_PER_BATCH / (input.lengths.length * input.repeatCount));
  for (let start = 0; start < heldOutTexts.length; start += batchLength) {
    const draws = heldOutTexts.slice(start, start + batchLength).flatMap((text) => planDraws(input, text));
    workspace.withScope(() => classifyFragments(workspace, input, selection, draws));
  }
}

export default defineTask("curve-classification", async (input: ClassificationCurveInput, { workspace, items }) => {
  for await (const heldOutWork of items) classifyWork(workspace, input, heldOutWork);
});
