// Most of a large table is unquoted numbers. Kernels parse those, so that no string is created for them.
import { decodeLatin1, decodeUtf8, findBytes } from "#platform";
import { PARSE_ROW_OVERRUN_CELLS, type Pointer } from "../../engine/generated/kernels.ts";
import { castPointer } from "../../engine/pointers.ts";
import { withWorkspace, type Workspace } from "../../engine/workspace.ts";
import type { ArrayType, NumberArray } from "../../utils/typed-arrays.ts";
import { buildQuotedCellPattern } from "./dialect.ts";

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
/** A row whose labels are longer than this is left to the CSV parser. */
const MAX_LABEL_BYTES = 400;
const MAX_SLAB_BYTES = 2 ** 26;

/** The rows to extract have `labelCount` label cells, and then `columnCount` numbers. */
interface RowLayout {
  delimiter: string;
  labelCount: number;
  columnCount: number;
  /** Whether a number may contain anything but digits. */
  allowsDecimals: boolean;
  /** This many leading rows are not extracted. */
  skippedRowCount: number;
}

/** Stores each row in the narrowest type that fits. A few large slabs cost the garbage collector less than a buffer per row. */
class NumericRowParser {
  readonly #workspace: Workspace;
  readonly #layout: RowLayout;
  readonly #floats: Pointer<"f64">;
  #slab = new ArrayBuffer(0);
  #slabOffset = 0;

  constructor(workspace: Workspace, layout: RowLayout) {
    this.#workspace = workspace;
    this.#layout = layout;
    this.#floats = workspace.allocate(Float64Array, layout.columnCount + PARSE_ROW_OVERRUN_CELLS);
  }

  /** Returns `undefined` unless `bytes` is exactly the numbers of one row. */
  parseRow(bytes: Uint8Array): NumberArray | undefined {
    const workspace = this.#workspace;
    const { kernels } = workspace;
    const { columnCount, allowsDecimals } = this.#layout;
    const [floats, integers] = [this.#floats, castPointer<"u16">(this.#floats)];
    const [byteLength, delimiter] = [bytes.length + 1, this.#layout.delimiter.charCodeAt(0)];
    return workspace.withScope(() => {
      const text = workspace.allocate(Uint8Array, byteLength);
      const line = workspace.view(Uint8Array, text, byteLength);
      line.set(bytes);
      line[bytes.length] = delimiter;
      const elementBytes = kernels.parseUint16Row(text, byteLength, delimiter, columnCount, integers);
      if (elementBytes > 0) {
        const arrayType = elementBytes === 1 ? Uint8Array : Uint16Array;
        return this.#storeRow(arrayType, workspace.view(Uint16Array, integers, columnCount));
      }
      if (!kernels.parseFloat64Row(text, byteLength, delimiter, columnCount, floats, allowsDecimals)) return undefined;
      return this.#storeRow(Float64Array, workspace.view(Float64Array, floats, columnCount));
    });
  }

  #storeRow(arrayType: ArrayType<NumberArray>, values: NumberArray): NumberArray {
    const byteCount = 8 * Math.ceil((values.length * arrayType.BYTES_PER_ELEMENT) / 8);
    if (this.#slabOffset + byteCount > this.#slab.byteLength) {
      this.#slab = new ArrayBuffer(Math.min(2 * this.#slabOffset, MAX_SLAB_BYTES) + byteCount);
      this.#slabOffset = 0;
    }
    const row = new arrayType(this.#slab, this.#slabOffset, values.length);
    row.set(values);
    this.#slabOffset += byteCount;
    return row;
  }
}

/**
 * Parses the numbers of every line that matches `layout`, and returns them with the remaining text, in which a single 0
 * replaces them. It stops at a row that may span several lines, after which line numbers would not be row numbers.
 */
export function extractNumericRows(
  utf8: Uint8Array,
  layout: RowLayout,
): { text: string; valuesByRowNumber: Map<number, NumberArray> } {
  const { delimiter, labelCount, skippedRowCount } = layout;
  const quotedCell = buildQuotedCellPattern(delimiter);
  const labelsPattern = new RegExp(`^(?:(?:${quotedCell}|[^"\\r${delimiter}]*)${delimiter}){${labelCount}}`);
  const quotedCellPattern = new RegExp(quotedCell, "g");
  const valuesByRowNumber = new Map<number, NumberArray>();
  const remainingLines: string[] = [];
  let start = 0;
  withWorkspace((workspace) => {
    const parser = new NumericRowParser(workspace, layout);
    for (let rowNumber = 1, end; (end = findBytes(utf8, LINE_FEED, start)) >= 0; rowNumber++, start = end + 1) {
      const line = utf8.subarray(start, utf8[end - 1] === CARRIAGE_RETURN ? end - 1 : end);
      const labelBytes =
        rowNumber > skippedRowCount
          ? labelsPattern.exec(decodeLatin1(line, 0, MAX_LABEL_BYTES))?.[0].length
          : undefined;
      const values = labelBytes !== undefined && parser.parseRow(line.subarray(labelBytes));
      const text = values ? `${decodeUtf8(line, 0, labelBytes)}0` : decodeUtf8(line);
      if (values) valuesByRowNumber.set(rowNumber, values);
      else if (/["\r]/.test(text.replace(quotedCellPattern, ""))) break;
      remainingLines.push(text);
    }
  });
  return { text: [...remainingLines, decodeUtf8(utf8, start)].join("\n"), valuesByRowNumber };
}
