import { LazyMatrixView } from "../../matrix/transpose.ts";
import type { NumberArray } from "../../utils/typed-arrays.ts";
import type { TableInput } from "../types.ts";

/** A table whose rows may be read or transposed on demand. */
export interface Table<Row = ArrayLike<number>> extends Omit<TableInput, "counts"> {
  counts: readonly Row[] | LazyMatrixView;
  /** Whether its file has the layout in which stylo or `count` writes ranked features. */
  isPreranked?: boolean | undefined;
  /** How its file was interpreted, for the job that reads it. */
  notices?: readonly string[];
}

/** Returns the rows of a table as plain data. */
export function getAllRows<Row>({ counts }: Table<Row>): readonly (Row | NumberArray)[] {
  return counts instanceof LazyMatrixView ? counts.toArray() : counts;
}
