import { createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { LINE_LENGTH } from "../formulas/slot";
import { DistanceContext } from "./context";

/** The number of texts in a panel: six SIMD registers of sums and six of values, which leaves four of x64's free. */
export const PANEL_TEXTS: u32 = LINE_LENGTH;
/** The maximum number of left texts that a loop processes together. It divides PANEL_TEXTS. */
export const MAX_UNROLLED_ROWS: u32 = 3;

/**
 * The pairs between two ranges of texts. Per-pair values are stored in tile buffers: one row of `stride` values per
 * left text, padded so that SIMD code may overrun the last right text and the last left text.
 *
 *              right …                   If both ranges are the same, only the pairs
 *     left   | x x x x x . . . |         below the diagonal are computed.
 *      …     | x x x x x . . . |
 */
@unmanaged
export class Tile {
  context: DistanceContext;
  leftStart: u32;
  leftCount: u32;
  rightStart: u32;
  rightCount: u32;
  stride: u32;
  isDiagonal: bool;

  /** Returns the number of pairs that are computed in `row` of a tile buffer. */
  @inline getPairCount(row: u32): u32 {
    return select(row, this.rightCount, this.isDiagonal);
  }

  @inline getRow(tileBuffer: Ptr<f64>, row: u32): Ptr<f64> {
    return tileBuffer.offsetBy(row * this.stride);
  }
}

/**
 * Returns the tile of the pairs between the texts [`leftStart`, `leftEnd`) and [`rightStart`, `rightEnd`). If the
 * ranges are equal, the tile is diagonal and has only the pairs below the diagonal.
 */
export function createTile(
  context: DistanceContext,
  leftStart: u32,
  leftEnd: u32,
  rightStart: u32,
  rightEnd: u32,
): Tile {
  if (!ASC_NO_ASSERT) {
    assert(
      leftStart <= leftEnd && leftEnd <= context.vectors.rows.rowCount,
      "the left range must lie within the vectors",
    );
    assert(
      rightStart <= rightEnd && rightEnd <= context.vectors.rows.rowCount,
      "the right range must lie within the vectors",
    );
  }
  const tile = createStruct<Tile>();
  tile.context = context;
  tile.leftStart = leftStart;
  tile.leftCount = leftEnd - leftStart;
  tile.rightStart = rightStart;
  tile.rightCount = rightEnd - rightStart;
  // An odd number of cache lines per row keeps the cells of a column from mapping to the same cache set.
  tile.stride = (((tile.rightCount + PANEL_TEXTS + 7) / 8) | 1) * 8;
  tile.isDiagonal = leftStart == rightStart && leftEnd == rightEnd;
  return tile;
}

/** Makes a diagonal tile include each pair in both orders, and each text with itself. */
export function includeAllPairs(tile: Tile): void {
  tile.isDiagonal = false;
}

/** Returns the number of f64 values in a buffer for `tile`, including padding. */
export function getTileBufferLength(tile: Tile): u32 {
  return (tile.leftCount + MAX_UNROLLED_ROWS - 1) * tile.stride;
}

/** Returns the number of f64 values from one row of a buffer for `tile` to the next. */
export function getTileBufferStride(tile: Tile): u32 {
  return tile.stride;
}

/**
 * Writes the transpose of `tileBuffer` to `output`, whose rows are `stride` apart. For a diagonal tile, writes only the
 * cells above the diagonal.
 */
export function transposeTileBuffer(tile: Tile, tileBuffer: Ptr<f64>, output: Ptr<f64>, stride: u32): void {
  const leftCount = tile.leftCount;
  // Bands of eight rows fill a cache line of the output at a time.
  for (let bandStart: u32 = 0; bandStart < leftCount; bandStart += 8) {
    const bandEnd = min(bandStart + 8, leftCount);
    const vectorEnd = bandEnd - bandStart == 8 ? tile.getPairCount(bandStart) & ~1 : 0;
    for (let pair: u32 = 0; pair < vectorEnd; pair += 2) {
      for (let row = bandStart; row < bandEnd; row += 2) {
        const upper = tile.getRow(tileBuffer, row).loadVector(pair);
        const lower = tile.getRow(tileBuffer, row + 1).loadVector(pair);
        output.storeVector(pair * stride + row, v128.shuffle<f64>(upper, lower, 0, 2));
        output.storeVector((pair + 1) * stride + row, v128.shuffle<f64>(upper, lower, 1, 3));
      }
    }
    for (let row = bandStart; row < bandEnd; row++) {
      for (let pair = vectorEnd; pair < tile.getPairCount(row); pair++)
        output[pair * stride + row] = tile.getRow(tileBuffer, row)[pair];
    }
  }
}

/**
 * Copies `tileBuffer` to `output`, whose rows are `stride` apart. A diagonal tile is mirrored, with 0 on the diagonal.
 */
export function copyTileBuffer(tile: Tile, tileBuffer: Ptr<f64>, output: Ptr<f64>, stride: u32): void {
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    output.offsetBy(row * stride).copyFrom(tile.getRow(tileBuffer, row), tile.getPairCount(row));
    if (tile.isDiagonal) output[row * stride + row] = 0;
  }
  if (tile.isDiagonal) transposeTileBuffer(tile, tileBuffer, output, stride);
}
