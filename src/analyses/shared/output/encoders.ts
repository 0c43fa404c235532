import type { FigureOptions } from "../../../figures/options.ts";
import { encodeCsv } from "../../../formats/csv.ts";
import { encodeJson } from "../../../formats/json.ts";
import { encodeNpy } from "../../../formats/npy.ts";
import { formatTablePreview } from "../../../formats/terminal.ts";
import type { Chunks } from "../../../formats/view.ts";
import type { AnyAnalysis } from "../analysis.ts";

const DEFAULT_TERMINAL_WIDTH = 100;

/** The options that change how a result is written, but not the result itself. */
export interface OutputOptions extends FigureOptions {
  terminalWidth?: number | undefined;
  /** The command that made the result, for a report to show. */
  commandLine?: string | undefined;
  /** Called if a figure fits its size only with a smaller font. */
  onNotice?: (notice: string) => void;
}

export interface Encoder {
  /** The file extensions that select this format, without the dot. */
  extensions: string[];
  mediaType: string;
  /** The output would garble a terminal. */
  isBinary?: boolean;
  /** It draws figures, so the figure options apply to it. */
  drawsFigures?: boolean;
  /** It writes the one figure that `figure` selects. */
  isSingleFigure?: boolean;
  /** It writes the result's `provenance`. For other formats the inputs need not be hashed. */
  includesProvenance?: boolean;
  encode(result: object, options?: OutputOptions): Chunks | Promise<Chunks>;
}

function createFigureEncoders(analysis: AnyAnalysis): Record<string, Encoder> {
  const createEncodeFunction =
    (renderer: "renderSvg" | "renderPdf" | "renderPng" | "renderHtml"): Encoder["encode"] =>
    async (result, options) => [await (await import("./render.ts"))[renderer](analysis, result, options)];
  return {
    svg: {
      extensions: ["svg"],
      mediaType: "image/svg+xml",
      drawsFigures: true,
      isSingleFigure: true,
      encode: createEncodeFunction("renderSvg"),
    },
    pdf: {
      extensions: ["pdf"],
      mediaType: "application/pdf",
      drawsFigures: true,
      isSingleFigure: true,
      isBinary: true,
      encode: createEncodeFunction("renderPdf"),
    },
    png: {
      extensions: ["png"],
      mediaType: "image/png",
      drawsFigures: true,
      isSingleFigure: true,
      isBinary: true,
      encode: createEncodeFunction("renderPng"),
    },
    html: {
      extensions: ["html", "htm"],
      mediaType: "text/html",
      drawsFigures: true,
      includesProvenance: true,
      encode: createEncodeFunction("renderHtml"),
    },
  };
}

/** Adds to `settings` what the view of `analysis` needs for the summary and the figures among `formats`. */
export async function applyViewSettings(
  analysis: AnyAnalysis,
  formats: string[],
  settings: Record<string, unknown>,
): Promise<void> {
  const { summarySettings, figureSettings = {} } = (await analysis.loadView()).default;
  const hasFigures = formats.some((format) => Object.hasOwn(createFigureEncoders(analysis), format));
  if (hasFigures || formats.includes("table")) Object.assign(settings, summarySettings);
  if (hasFigures) for (const [key, value] of Object.entries(figureSettings)) settings[key] ??= value;
}

/** Returns the formats in which the result of `analysis` can be written, by name. */
export async function loadEncoders(analysis: AnyAnalysis): Promise<Map<string, Encoder>> {
  const { toTable, toSummary, toMatrix, toNetwork, formats = {}, fileFormat } = (await analysis.loadView()).default;
  const createArrowEncoder = (layout: "file" | "stream", extensions: string[]): Encoder => ({
    extensions,
    mediaType: `application/vnd.apache.arrow.${layout}`,
    isBinary: true,
    encode: async (result) => (await import("../../../formats/arrow.ts")).encodeArrow(toTable(result), layout),
  });
  const encoders: Record<string, Encoder> = {
    table: {
      extensions: [],
      mediaType: "text/plain",
      encode: async (result, { terminalWidth = DEFAULT_TERMINAL_WIDTH } = {}) => [
        await (toSummary?.(result, terminalWidth) ?? formatTablePreview(toTable(result), terminalWidth)),
      ],
    },
    csv: { extensions: ["csv"], mediaType: "text/csv", encode: (result) => encodeCsv(toTable(result)) },
    json: { extensions: ["json"], mediaType: "application/json", includesProvenance: true, encode: encodeJson },
    arrow: createArrowEncoder("file", ["arrow", "feather", "ipc"]),
    "arrow-stream": createArrowEncoder("stream", ["arrows"]),
    latex: {
      extensions: ["tex"],
      mediaType: "application/x-tex",
      encode: async (result) => (await import("../../../formats/latex.ts")).encodeLatex(toTable(result)),
    },
    ...(toNetwork && {
      gexf: {
        extensions: ["gexf"],
        mediaType: "application/gexf+xml",
        encode: async (result) => (await import("../../../formats/gexf.ts")).encodeGexf(toNetwork(result)),
      },
    }),
    ...(toMatrix && {
      npy: {
        extensions: ["npy"],
        mediaType: "application/x-npy",
        isBinary: true,
        encode: (result) => encodeNpy(toMatrix(result)),
      },
    }),
    ...(analysis.loadReport && createFigureEncoders(analysis)),
  };
  for (const [name, format] of Object.entries(formats))
    encoders[name] = { mediaType: "application/octet-stream", isBinary: name === fileFormat, ...format };
  return new Map(Object.entries(encoders));
}
