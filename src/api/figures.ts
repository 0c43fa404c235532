import { ANALYSIS_NAMES, isAnalysisName, loadAnalysis } from "../analyses/registry.ts";
import type { AnyAnalysis } from "../analyses/shared/analysis.ts";
import { type FigureOptions, figureOptions } from "../figures/options.ts";
import { resolveOptions } from "../options/options.ts";
import { UsageError } from "../utils/errors.ts";
import { formatList } from "../utils/format.ts";

const loadRenderer = (): Promise<typeof import("../analyses/shared/output/render.ts")> =>
  import("../analyses/shared/output/render.ts");

function loadNamedAnalysis(name: string): Promise<AnyAnalysis> {
  if (isAnalysisName(name)) return loadAnalysis(name);
  throw new UsageError(`There is no analysis "${name}". The analyses are ${formatList(ANALYSIS_NAMES)}.`);
}

/** Returns the figures of a result, in the order of its report. `analysis` is the command's name, such as "sweep". */
export async function listFigures(
  analysis: string,
  result: object,
): Promise<{ name: string; title: string; caption: string }[]> {
  const figures = await (await loadRenderer()).getFigures(await loadNamedAnalysis(analysis), result);
  return figures.map(({ name, title, caption }) => ({ name, title, caption }));
}

/** Returns one figure of a result as an SVG document: the first, or the one that `options.figure` names. */
export async function toSvg(analysis: string, result: object, options?: FigureOptions): Promise<string> {
  return (await loadRenderer()).renderSvg(
    await loadNamedAnalysis(analysis),
    result,
    resolveOptions(figureOptions, options),
  );
}

/** Returns the same figure as the bytes of a PNG file, at 300 dots per inch. */
export async function toPng(analysis: string, result: object, options?: FigureOptions): Promise<Uint8Array> {
  return (await loadRenderer()).renderPng(
    await loadNamedAnalysis(analysis),
    result,
    resolveOptions(figureOptions, options),
  );
}

/** Returns the same figure as the bytes of a vector PDF file with embedded fonts. A browser cannot run this. */
export async function toPdf(analysis: string, result: object, options?: FigureOptions): Promise<Uint8Array> {
  return (await loadRenderer()).renderPdf(
    await loadNamedAnalysis(analysis),
    result,
    resolveOptions(figureOptions, options),
  );
}

/** Returns the report of a result, with its `provenance`, as one self-contained HTML page. */
export async function toHtml(analysis: string, result: object, options?: FigureOptions): Promise<string> {
  return (await loadRenderer()).renderHtml(
    await loadNamedAnalysis(analysis),
    result,
    resolveOptions(figureOptions, options),
  );
}
