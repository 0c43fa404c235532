import { Ptr, UnionPtr } from "../engine/pointer";

/** Transposes a 4 × 4 block of 32-bit elements. */
function transpose4x4(source: Ptr<u32>, sourceStride: usize, target: Ptr<u32>, targetStride: usize): void {
  const a = source.loadVector(0);
  const b = source.loadVector(sourceStride);
  const c = source.loadVector(2 * sourceStride);
  const d = source.loadVector(3 * sourceStride);
  const upperLeft = v128.shuffle<u32>(a, b, 0, 4, 1, 5);
  const lowerLeft = v128.shuffle<u32>(c, d, 0, 4, 1, 5);
  const upperRight = v128.shuffle<u32>(a, b, 2, 6, 3, 7);
  const lowerRight = v128.shuffle<u32>(c, d, 2, 6, 3, 7);
  target.storeVector(0, v128.shuffle<u64>(upperLeft, lowerLeft, 0, 2));
  target.storeVector(targetStride, v128.shuffle<u64>(upperLeft, lowerLeft, 1, 3));
  target.storeVector(2 * targetStride, v128.shuffle<u64>(upperRight, lowerRight, 0, 2));
  target.storeVector(3 * targetStride, v128.shuffle<u64>(upperRight, lowerRight, 1, 3));
}

function transposeBlock<T>(
  source: Ptr<T>,
  rowCount: usize,
  columnCount: usize,
  target: Ptr<T>,
  targetStride: usize,
): void {
  let column: usize = 0;
  if (sizeof<T>() == 4 && rowCount % 4 == 0) {
    for (; column + 4 <= columnCount; column += 4) {
      for (let row: usize = 0; row < rowCount; row += 4) {
        const sourceBlock = changetype<Ptr<u32>>(source.offsetBy(row * columnCount + column));
        inline.always(
          transpose4x4(
            sourceBlock,
            columnCount,
            changetype<Ptr<u32>>(target.offsetBy(column * targetStride + row)),
            targetStride,
          ),
        );
      }
    }
  }
  for (; column < columnCount; column++) {
    const targetRow = target.offsetBy(column * targetStride);
    for (let row: usize = 0; row < rowCount; row++) targetRow[row] = source[row * columnCount + column];
  }
}

/**
 * Writes the transpose of the `rowCount` × `columnCount` matrix `source` to `target`, whose rows are `targetStride`
 * elements apart. `elementBytes` is 4 or 8.
 */
export function transposeStrip(
  source: UnionPtr<u32, f64>,
  rowCount: u32,
  columnCount: u32,
  elementBytes: u32,
  target: UnionPtr<u32, f64>,
  targetStride: u32,
): void {
  if (!ASC_NO_ASSERT) {
    assert(elementBytes == 4 || elementBytes == 8, "elementBytes must be 4 or 8");
    assert(rowCount <= targetStride, "rowCount must not exceed targetStride");
  }
  if (elementBytes == 4)
    transposeBlock(source.castTo<u32>(), rowCount, columnCount, target.castTo<u32>(), targetStride);
  else transposeBlock(source.castTo<u64>(), rowCount, columnCount, target.castTo<u64>(), targetStride);
}
