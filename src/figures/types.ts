import type { Table } from "../formats/view.ts";
import type { FigureOptions } from "./options.ts";

/** SVG elements within a box whose top left corner is (0, 0). */
export interface SvgFragment {
  width: number;
  height: number;
  markup: string;
}

/** The space for a chart, in SVG units: pixels at the default font size. */
export interface ChartSize {
  width: number;
  /** The height of the page, which a chart fills only if `isHeightFixed`. */
  height: number;
  isHeightFixed: boolean;
}

/** A drawing, and the data that it shows. */
export interface Chart {
  /** The fragment exceeds `size` only if its labels would otherwise be illegible. */
  layOut(size: ChartSize): SvgFragment;
  data: Table;
}

interface Section {
  /** Unique in its report: the value of `--figure`, and the name of its downloads. */
  name: string;
  title: string;
  /** How to read the section, in complete sentences. */
  caption: string;
}

export interface Figure extends Section {
  draw(): Chart;
}

export interface TableSection extends Section {
  table: Table;
}

export interface Report {
  title: string;
  /** The main conclusions, in a few sentences. */
  summary: string[];
  /** In page order. The first figure is the default for SVG, PDF and PNG output. `false` items are skipped. */
  sections: (Figure | TableSection | false)[];
}

/** The default export of an analysis's `report.ts`. It draws nothing: each figure's `draw` is called on demand. */
export type ReportBuilder<Result> = (result: Result, options: FigureOptions) => Report;
