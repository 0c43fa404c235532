import { offsetPointer } from "../engine/pointers.ts";
import { Workspace } from "../engine/workspace.ts";
import { type ArrayType, isArrayOfType, type NumberArray, splitRows } from "../utils/typed-arrays.ts";

/** A block has about this many cells, but always enough rows to fill several cache lines. */
const BLOCK_CELL_COUNT = 2 ** 20;
const MIN_BLOCK_ROW_COUNT = 32;
/** This many source rows are copied in together, and transposed while they are still in the cache. */
const STRIP_ROW_COUNT = 16;

/** The rows or the columns of a matrix. Unless it is an array, each is valid only until the next call of `at`. */
export interface MatrixView {
  readonly length: number;
  at(index: number): ArrayLike<number> | undefined;
}

/** Returns `rowCount` consecutive rows in row-major order. The next call may overwrite them. */
type BlockLoader = (startRow: number, rowCount: number) => NumberArray;

/** Rows that are computed a block at a time in a reused buffer, because new memory costs more than computing them. */
export class LazyMatrixView implements MatrixView {
  readonly length: number;
  readonly #columnCount: number;
  readonly #blockRowCount: number;
  readonly #loadBlock: BlockLoader;
  #blockStartRow = -1;
  #block!: NumberArray;

  /** `loadBlock` is called for at most `blockRowCount` rows at a time. */
  constructor(rowCount: number, columnCount: number, blockRowCount: number, loadBlock: BlockLoader) {
    this.length = rowCount;
    this.#columnCount = columnCount;
    this.#blockRowCount = blockRowCount;
    this.#loadBlock = loadBlock;
  }

  at(index: number): NumberArray {
    const rowInBlock = index % this.#blockRowCount;
    const startRow = index - rowInBlock;
    if (startRow !== this.#blockStartRow)
      this.#block = this.#loadBlock(startRow, Math.min(this.#blockRowCount, this.length - startRow));
    this.#blockStartRow = startRow;
    return this.#block.subarray(rowInBlock * this.#columnCount, (rowInBlock + 1) * this.#columnCount);
  }

  /** Copies all rows to a new buffer. */
  toArray(): NumberArray[] {
    if (this.length === 0) return [];
    const arrayType = this.at(0).constructor as ArrayType<NumberArray>;
    const cells = new arrayType(new ArrayBuffer(this.length * this.#columnCount * arrayType.BYTES_PER_ELEMENT));
    for (let index = 0; index < this.length; index++) cells.set(this.at(index), index * this.#columnCount);
    return splitRows(cells, this.length, this.#columnCount);
  }
}

/** Whether `array` is a typed array of unsigned integers. */
export function isCountArray(array: ArrayLike<number>): boolean {
  return isArrayOfType(array, Uint8Array) || isArrayOfType(array, Uint16Array) || isArrayOfType(array, Uint32Array);
}

/** Returns the transpose of `rows`, each of which has `columnCount` values. Counts remain integers. */
export function transposeLazily(rows: readonly NumberArray[], columnCount: number): LazyMatrixView {
  const arrayType: ArrayType<Uint32Array | Float64Array> = rows.every(isCountArray) ? Uint32Array : Float64Array;
  const blockSize = Math.min(columnCount, Math.max(MIN_BLOCK_ROW_COUNT, Math.floor(BLOCK_CELL_COUNT / rows.length)));
  // A dedicated `Workspace`, not `withWorkspace`: the returned views point into its memory and outlive this call.
  let workspace: Workspace | undefined;
  return new LazyMatrixView(columnCount, rows.length, blockSize, (startColumn, blockColumnCount) => {
    workspace ??= new Workspace();
    workspace.kernels.resetArena(null);
    const cellCount = blockColumnCount * rows.length;
    const strip = workspace.allocate(arrayType, blockColumnCount * STRIP_ROW_COUNT);
    const block = workspace.allocate(arrayType, cellCount);
    const stripView = workspace.view(arrayType, strip, blockColumnCount * STRIP_ROW_COUNT);
    const elementBytes = arrayType.BYTES_PER_ELEMENT;
    for (let startRow = 0; startRow < rows.length; startRow += STRIP_ROW_COUNT) {
      const rowCount = Math.min(STRIP_ROW_COUNT, rows.length - startRow);
      for (let row = 0; row < rowCount; row++)
        stripView.set(
          rows[startRow + row].subarray(startColumn, startColumn + blockColumnCount),
          row * blockColumnCount,
        );
      const target = offsetPointer(arrayType, block, startRow);
      workspace.kernels.transposeStrip(strip, rowCount, blockColumnCount, elementBytes, target, rows.length);
    }
    return workspace.view(arrayType, block, cellCount);
  });
}
