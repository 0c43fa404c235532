import type { NumberArray } from "../utils/typed-arrays.ts";

/** A string is always text, even if it looks like a number. Null is an empty cell. */
export type ScalarCell = string | number | null;

/** An array fills one column per element. */
export type Cell = ScalarCell | NumberArray;

export interface Table {
  header: string[];
  rows: Iterable<Cell[]>;
}

export interface Matrix {
  shape: [rowCount: number, columnCount: number];
  rows: Iterable<Float64Array>;
}

/** `source` and `target` are indices of nodes. */
export interface NetworkEdge {
  source: number;
  target: number;
  weight: number;
}

type NetworkAttributes = Record<string, string | number>;

export interface Network {
  isDirected: boolean;
  nodes: { label: string; attributes: NetworkAttributes }[];
  edges: (NetworkEdge & { attributes?: NetworkAttributes })[];
}

/** The content of a file in chunks, so that no result has to fit in one string. */
export type Chunks = Iterable<string | Uint8Array>;

/** How the result of one analysis is shown. It is the default export of its `view.ts`. JSON needs no view. */
export interface View<Result> {
  /** For CSV, and for the terminal if there is no summary. */
  toTable: (result: Result) => Table;
  /** For a terminal of `width` columns. User-supplied text must pass through `escapeControlCharacters`. */
  toSummary?: (result: Result, width: number) => string | Promise<string>;
  /** Settings that override the caller's for the summary, a figure or a report, which may show more than a table. */
  summarySettings?: Record<string, unknown>;
  /** Defaults for the options whose results only a figure shows. */
  figureSettings?: Record<string, unknown>;
  /** For `.npy`. */
  toMatrix?: (result: Result) => Matrix;
  /** For `.gexf`. */
  toNetwork?: (result: Result) => Network;
  /** Formats that only this analysis has, by name. */
  formats?: Record<string, { extensions: string[]; encode: (result: Result) => Chunks | Promise<Chunks> }>;
  /** For a result that is itself a file, such as a model: its format, regardless of the output path's extension. */
  fileFormat?: string;
}
