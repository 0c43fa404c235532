// A feature's contingency table of cells against classes, and the statistics that its weight is computed from.
//
// Each symbolic value is one cell. Numeric values are grouped into bins with equal numbers of distinct values, and the
// first bins take the remainder. Sums run over the cells in order, so that they round as in TiMBL.
import { allocateZeroedArray, createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { KnnExamples, NONE } from "./examples";
import { ValueCounts } from "./value-counts";

/**
 * Up to this many classes, chi-squared visits every class in every cell, as TiMBL does. With more, it visits only the
 * range of classes that occur in the cell.
 */
const MAX_DENSE_CLASSES: u32 = 32;

function computePLogP(count: f64, total: f64): f64 {
  return count == 0 || count == total ? 0 : (count / total) * Math.log2(count / total);
}

@unmanaged
export class ContingencyTable {
  valueCounts: ValueCounts;
  classSizes: Ptr<u32>;
  classCount: u32;
  binCount: u32;
  rowCount: f64;
  /** The number of distinct values, and the number of cells that they are grouped into. */
  valueCount: u32;
  cellCount: u32;
  /** The cell that also spans a left-out value, so that later cells start one value later. NONE if there is none. */
  widenedCell: u32;
  /** For the last `countCell`: the row count of each class, and the range of the classes that occur. */
  observedCounts: Ptr<u32>;
  minClass: u32;
  maxClass: u32;

  assignValuesToCells(valueCount: u32, widenedCell: u32 = NONE): void {
    this.valueCount = valueCount;
    this.cellCount = this.valueCounts.isNumeric ? min(this.binCount, valueCount) : valueCount;
    this.widenedCell = widenedCell;
  }

  getFirstValue(cell: u32): u32 {
    return (
      cell * (this.valueCount / this.cellCount) +
      min(cell, this.valueCount % this.cellCount) +
      u32(cell > this.widenedCell)
    );
  }

  /** Returns the cell of `value`, or the last cell if `value` equals `valueCount`. */
  findCell(value: u32): u32 {
    const valuesPerCell = this.valueCount / this.cellCount;
    const largerCellCount = this.valueCount % this.cellCount;
    return min(
      value < largerCellCount * (valuesPerCell + 1)
        ? value / (valuesPerCell + 1)
        : (value - largerCellCount) / valuesPerCell,
      this.cellCount - 1,
    );
  }

  /**
   * Adds the cell's class counts to `observedCounts`, which the caller must clear again. Returns the cell's row count.
   */
  countCell(cell: u32): f64 {
    const valueCounts = this.valueCounts;
    const observedCounts = this.observedCounts;
    let total: u32 = 0;
    let minClass = NONE;
    let maxClass: u32 = 0;
    for (
      let pair = valueCounts.starts[this.getFirstValue(cell)], end = valueCounts.starts[this.getFirstValue(cell + 1)];
      pair < end;
      pair++
    ) {
      const label = valueCounts.classes[pair];
      observedCounts[label] += valueCounts.counts[pair];
      total += valueCounts.counts[pair];
      minClass = min(minClass, label);
      maxClass = max(maxClass, label);
    }
    this.minClass = minClass;
    this.maxClass = maxClass;
    return total;
  }

  /** Returns the cell's terms in H(class | cell) and in H(cell), one per lane. */
  computeEntropyTerms(cell: u32): v128 {
    const total = this.countCell(cell);
    let entropy = 0.0;
    for (let label = this.minClass; label <= this.maxClass; label++) {
      entropy -= computePLogP(this.observedCounts[label], total);
      this.observedCounts[label] = 0;
    }
    return f64x2((entropy * total) / this.rowCount, -computePLogP(total, this.rowCount));
  }

  computeClassEntropy(): f64 {
    let entropy = 0.0;
    for (let label: u32 = 0; label < this.classCount; label++)
      entropy -= computePLogP(this.classSizes[label], this.rowCount);
    return entropy;
  }

  computeChiSquared(): f64 {
    const classSizes = this.classSizes;
    const observedCounts = this.observedCounts;
    const visitsAllClasses = this.classCount <= MAX_DENSE_CLASSES;
    let sum = 0.0;
    for (let cell: u32 = 0; cell < this.cellCount; cell++) {
      const total = this.countCell(cell);
      const lastClass = visitsAllClasses ? this.classCount - 1 : this.maxClass;
      let unvisitedRowCount = this.rowCount;
      for (let label: u32 = visitsAllClasses ? 0 : this.minClass; label <= lastClass; label++) {
        if (classSizes[label] == 0) continue;
        const expected = (total * classSizes[label]) / this.rowCount;
        const residual = expected - observedCounts[label];
        sum += (residual * residual) / expected;
        unvisitedRowCount -= classSizes[label];
        observedCounts[label] = 0;
      }
      // An unvisited class contributes exactly its expected count.
      sum += (total * unvisitedRowCount) / this.rowCount;
    }
    return sum;
  }

  computeSharedVariance(chiSquared: f64): f64 {
    let nonemptyClassCount: u32 = 0;
    for (let label: u32 = 0; label < this.classCount; label++) nonemptyClassCount += u32(this.classSizes[label] > 0);
    const degreesOfFreedom = min(this.cellCount, nonemptyClassCount) - 1;
    return degreesOfFreedom > 0 ? chiSquared / (this.rowCount * degreesOfFreedom) : 0;
  }
}

export function createContingencyTable(
  examples: KnnExamples,
  valueCounts: ValueCounts,
  binCount: u32,
): ContingencyTable {
  const table = createStruct<ContingencyTable>();
  table.valueCounts = valueCounts;
  table.classSizes = examples.classSizes;
  table.classCount = examples.classCount;
  table.binCount = binCount;
  table.rowCount = examples.trainingRowCount;
  table.observedCounts = allocateZeroedArray<u32>(examples.classCount);
  table.assignValuesToCells(valueCounts.valueCount);
  return table;
}
