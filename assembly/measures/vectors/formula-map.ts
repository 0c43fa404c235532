// Transforms that are formulas.
import { getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { createIndexSequence } from "../../matrix/sort";
import { SparseRows } from "../../matrix/sparse-rows";
import { countLines, Program } from "../formulas/program";
import { SideInput } from "../formulas/side-input";
import { BATCH_LENGTH } from "../formulas/slot";
import { computeColumnStats } from "./column-stats";
import { Vectors } from "./vectors";

/** Returns the results of `program` for at most BATCH_LENGTH `values`, whose columns are `columns`. */
function mapBatch(program: Program, rows: SparseRows, values: Ptr<f64>, columns: Ptr<u32>, count: u32): Ptr<f64> {
  program.slots[SideInput.Value].bindBuffer().copyFrom(values, count);
  const ranks = program.slots[SideInput.Rank].bindBuffer();
  for (let index: u32 = 0; index < count; index++) ranks[index] = <f64>(rows.getRank(columns[index]) + 1);
  const results = program.getOutput().bindBuffer();
  program.runBatch(countLines(count));
  return results;
}

/**
 * Replaces each stored and absent value by the result of `program`, whose inputs are those of `SideInput`. Returns −1,
 * or else stops at the first value whose result is not finite, writes it to `invalidValue`, and returns its column.
 */
export function mapValuesByFormula(vectors: Vectors, program: Program, invalidValue: Ptr<f64>): i32 {
  const rows = vectors.rows;
  for (let start: u32 = 0; start < rows.cellCount; start += BATCH_LENGTH) {
    const count = min(BATCH_LENGTH, rows.cellCount - start);
    const values = rows.values.offsetBy(start);
    const results = mapBatch(program, rows, values, rows.columns.offsetBy(start), count);
    for (let index: u32 = 0; index < count; index++) {
      if (isFinite(results[index])) continue;
      invalidValue[0] = values[index];
      return rows.columns[start + index];
    }
    values.copyFrom(results, count);
  }

  const mark = getArenaMark();
  const stats = computeColumnStats(rows, rows.cellCount);
  const columns = createIndexSequence(rows.columnCount);
  let invalidColumn = -1;
  for (let start: u32 = 0; start < rows.columnCount && invalidColumn < 0; start += BATCH_LENGTH) {
    const count = min(BATCH_LENGTH, rows.columnCount - start);
    const values = vectors.absentValues.offsetBy(start);
    const results = mapBatch(program, rows, values, columns.offsetBy(start), count);
    for (let index: u32 = 0; index < count && invalidColumn < 0; index++) {
      invalidValue[0] = values[index];
      values[index] = isFinite(results[index]) ? results[index] : 0;
      // The absent value of a column that every text has may be invalid, as 0 is for a logarithm.
      if (!isFinite(results[index]) && stats.getCellCount(start + index) < rows.rowCount) invalidColumn = start + index;
    }
  }
  resetArena(mark);
  return invalidColumn;
}
