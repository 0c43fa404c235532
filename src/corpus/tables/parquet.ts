import { type ColumnData, parquetMetadata, parquetRead, parquetSchema, type SchemaElement } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { decompressBytes } from "#platform";
import { sum } from "../../utils/lists.ts";
import { getMaxInflatedBytes, InflationBudget } from "../limits.ts";
import type { Column, FrameFile } from "./frame.ts";

type Decompressor = (bytes: Uint8Array, size: number) => Uint8Array | undefined;

const DECOMPRESSORS: Record<string, Decompressor> = {
  ...compressors,
  GZIP: (bytes, size) => decompressBytes("gzip", bytes, size || 1),
  ZSTD: (bytes, size) => decompressBytes("zstd", bytes, size || 1),
};

function isNumericElement({
  type = "BYTE_ARRAY",
  logical_type,
  converted_type,
  repetition_type,
}: SchemaElement): boolean {
  const annotation = logical_type?.type ?? converted_type;
  if (repetition_type === "REPEATED") return false;
  return annotation
    ? /^(U?INT(EGER|_\d+)|DECIMAL|FLOAT16)$/.test(annotation)
    : /^(INT32|INT64|FLOAT|DOUBLE)$/.test(type);
}

function joinChunks(chunks: ColumnData[]): Column {
  if (chunks.length === 1) return chunks[0].columnData;
  const cells: unknown[] = [];
  for (const { columnData } of chunks.sort((a, b) => a.rowStart - b.rowStart))
    for (const cell of columnData) cells.push(cell);
  return cells;
}

export function openParquet(bytes: Uint8Array): FrameFile {
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file);
  const maxInflatedBytes = getMaxInflatedBytes(bytes.length);
  // Run-length encoding can store any number of values in a few bytes.
  const chunkMetadata = metadata.row_groups.flatMap(({ columns }) => columns);
  new InflationBudget(maxInflatedBytes).consumeBytes(
    sum(chunkMetadata.map((chunk) => Number(chunk.meta_data?.num_values))),
  );
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  return {
    schema: elements.map((element) => ({ name: element.name, isNumeric: isNumericElement(element) })),
    pandasMetadata: metadata.key_value_metadata?.find(({ key }) => key === "pandas")?.value,
    async readColumns(columns, maxRowCount) {
      const budget = new InflationBudget(maxInflatedBytes);
      const limitedDecompressors = Object.entries(DECOMPRESSORS).map(([codec, decompress]): [string, Decompressor] => [
        codec,
        (page, size) => (budget.consumeBytes(size), decompress(page, size)),
      ]);
      const chunksByName = new Map(columns.map((column): [string, ColumnData[]] => [elements[column].name, []]));
      await parquetRead({
        file,
        metadata,
        columns: columns.length < elements.length ? [...chunksByName.keys()] : undefined,
        rowEnd: maxRowCount && Math.min(maxRowCount, Number(metadata.num_rows)),
        compressors: Object.fromEntries(limitedDecompressors),
        onChunk: (chunk) => chunksByName.get(chunk.columnName)!.push(chunk),
      });
      return columns.map((column) => joinChunks(chunksByName.get(elements[column].name)!));
    },
  };
}
