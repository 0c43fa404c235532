import type { Handle, Kernels, Pointer } from "../engine/generated/kernels.ts";
import { offsetPointer } from "../engine/pointers.ts";
import type { Workspace } from "../engine/workspace.ts";

/** A scaling or a transform. It modifies the vectors in place. */
export interface VectorStep {
  (vectors: Vectors): void;
  /** Whether every value is −1, 0 or 1 afterward. */
  isTernary?: boolean;
  /** Whether it computes z-scores. */
  isZScore?: boolean;
  /** Whether a column's values depend on the number of columns, so that a sweep must apply it at each MFW size. */
  dependsOnFeatureCount?: boolean;
  /** Tells apart the steps that one name or formula gives with different values of its parameters. */
  key?: string;
}

/** A vector per text, in a workspace. The values start as frequencies, and are then scaled and transformed. */
export class Vectors {
  readonly workspace: Workspace;
  readonly kernels: Kernels;
  readonly handle: Handle<"Vectors">;
  readonly rowCount: number;
  readonly columnCount: number;
  /** The number of leading rows that column statistics come from. */
  readonly fittedRowCount: number;
  /** Each column's mean and standard deviation, once z-scores have been computed. */
  moments: { means: Pointer<"f64">; deviations: Pointer<"f64"> } | undefined;
  /** Whether every value is −1, 0 or 1. */
  isTernary = false;
  /** The steps that `applyFixedSteps` has left, to be applied to a copy at each MFW size. */
  pendingSteps: readonly VectorStep[] = [];

  constructor(workspace: Workspace, handle: Handle<"Vectors">) {
    this.workspace = workspace;
    this.kernels = workspace.kernels;
    this.handle = handle;
    this.rowCount = this.kernels.getVectorCount(handle);
    this.columnCount = this.kernels.getVectorColumnCount(handle);
    this.fittedRowCount = this.kernels.getFittedVectorCount(handle);
  }

  /** Takes ownership of `rows`, and will modify them. */
  static fromRows(workspace: Workspace, rows: Handle<"SparseRows">, fittedRowCount = Infinity): Vectors {
    return new Vectors(workspace, workspace.kernels.createVectors(rows, Math.min(fittedRowCount, 2 ** 31)));
  }

  /** Takes ownership of the row-major matrix `values`, and will modify it. */
  static fromDense(
    workspace: Workspace,
    values: Pointer<"f64">,
    rowCount: number,
    columnCount: number,
    fittedRowCount = rowCount,
  ): Vectors {
    const handle = workspace.kernels.createVectorsFromDense(values, rowCount, columnCount, fittedRowCount);
    return new Vectors(workspace, handle);
  }

  applySteps(steps: readonly VectorStep[]): this {
    for (const step of steps) {
      step(this);
      this.isTernary = step.isTernary === true;
    }
    return this;
  }

  /** Applies the steps before the first that depends on the feature count. */
  applyFixedSteps(steps: readonly VectorStep[]): this {
    const index = steps.findIndex((step) => step.dependsOnFeatureCount);
    this.pendingSteps = index < 0 ? [] : steps.slice(index);
    return this.applySteps(steps.slice(0, steps.length - this.pendingSteps.length));
  }

  /** Returns a copy of the first `columnCount` columns. */
  copyColumns(columnCount = this.columnCount): Vectors {
    const copy = new Vectors(this.workspace, this.kernels.copyVectors(this.handle, columnCount));
    copy.moments = this.moments;
    copy.isTernary = this.isTernary;
    return copy;
  }

  /** Allocates and returns the rows from `startRow` up to `endRow` as a row-major matrix. */
  densifyRows(startRow = 0, endRow = this.rowCount): Pointer<"f64"> {
    const { columnCount } = this;
    const matrix = this.workspace.allocate(Float64Array, (endRow - startRow) * columnCount);
    for (let row = startRow; row < endRow; row++) {
      const output = offsetPointer(Float64Array, matrix, (row - startRow) * columnCount);
      this.kernels.densifyVector(this.handle, row, columnCount, 1, output);
    }
    return matrix;
  }

  /** Returns the first `columnCount` values of one text, times its entry of `scales`, if any. */
  copyOutRow(row: number, columnCount = this.columnCount, scales?: Pointer<"f64">): Float64Array {
    const { workspace } = this;
    const scale = scales ? workspace.view(Float64Array, scales, this.rowCount)[row] : 1;
    return workspace.withScope(() => {
      const values = workspace.allocate(Float64Array, columnCount);
      this.kernels.densifyVector(this.handle, row, columnCount, scale, values);
      return workspace.copyOut(Float64Array, values, columnCount);
    });
  }

  /** Returns the rank of each of the first `columnCount` columns within its feature block, from 1. */
  listRanks(columnCount = this.columnCount): Float64Array {
    return new Float64Array(columnCount).map((_, column) => this.kernels.getVectorColumnRank(this.handle, column) + 1);
  }

  /** Returns how many of the first `columnCount` columns are not constant. */
  countVaryingColumns(columnCount: number): number {
    return this.moments ? this.kernels.countVaryingColumns(this.moments.deviations, columnCount) : columnCount;
  }
}
