// A result as a figure or as a report page.
import { buildSvgDocument, DEFAULT_FONT_POINTS } from "../../../figures/files/document.ts";
import type { FigureOptions } from "../../../figures/options.ts";
import { renderPage } from "../../../figures/page/page.ts";
import { convertToPdf } from "../../../figures/files/pdf.ts";
import { convertToPng } from "../../../figures/files/png.ts";
import type { Figure, Report } from "../../../figures/types.ts";
import type { Provenance } from "../../../formats/provenance.ts";
import { formatMentionsAsFlags } from "../../../options/flags.ts";
import { UsageError } from "../../../utils/errors.ts";
import { formatList } from "../../../utils/format.ts";
import type { AnyAnalysis } from "../analysis.ts";
import type { OutputOptions } from "./encoders.ts";

/** A smaller reduction of the font size gets no notice. */
const MIN_SILENT_FONT_SCALE = 0.9;

async function buildReport(analysis: AnyAnalysis, result: object, options: FigureOptions): Promise<Report> {
  if (!analysis.loadReport) throw new UsageError(`"${analysis.name}" has no figures.`);
  return (await analysis.loadReport()).default(result, options);
}

export async function getFigures(
  analysis: AnyAnalysis,
  result: object,
  options: FigureOptions = {},
): Promise<Figure[]> {
  const { sections } = await buildReport(analysis, result, options);
  return sections.filter((section) => section !== false && "draw" in section);
}

async function drawFigure(
  analysis: AnyAnalysis,
  result: object,
  options: OutputOptions = {},
): Promise<{ svg: string; title: string }> {
  const figures = await getFigures(analysis, result, options);
  if (figures.length === 0) throw new UsageError("This result has nothing to draw. Write it as .html or .csv.");
  const figure = options.figure === undefined ? figures[0] : figures.find(({ name }) => name === options.figure);
  if (!figure) {
    const names = figures.map(({ name }) => name);
    throw new UsageError(`\`figure\` expects ${formatList(names, "or")} for this result, but got "${options.figure}".`);
  }
  const { svg, fontSize } = buildSvgDocument(figure.draw(), figure, options);
  const requestedFontSize = options.fontSize ?? DEFAULT_FONT_POINTS;
  if (fontSize < MIN_SILENT_FONT_SCALE * requestedFontSize) {
    options.onNotice?.(
      `The figure "${figure.name}" fits only with a font size of ${fontSize.toFixed(1)} points instead of ${requestedFontSize}. Increase \`width\` or \`height\`.`,
    );
  }
  return { svg: `${svg}\n`, title: figure.title };
}

export async function renderSvg(analysis: AnyAnalysis, result: object, options?: OutputOptions): Promise<string> {
  return (await drawFigure(analysis, result, options)).svg;
}

export async function renderPdf(analysis: AnyAnalysis, result: object, options?: OutputOptions): Promise<Uint8Array> {
  const { svg, title } = await drawFigure(analysis, result, options);
  return convertToPdf(svg, title);
}

export async function renderPng(analysis: AnyAnalysis, result: object, options?: OutputOptions): Promise<Uint8Array> {
  return convertToPng(await renderSvg(analysis, result, options));
}

export async function renderHtml(
  analysis: AnyAnalysis,
  result: { provenance?: Provenance },
  { commandLine, ...options }: OutputOptions = {},
): Promise<string> {
  const report = await buildReport(analysis, result, options);
  const table = (await analysis.loadView()).default.toTable(result);
  const resultSection = { name: "result", title: "The result", caption: "As in the CSV output.", table };
  const formatMentions = (text: string): string => (commandLine ? formatMentionsAsFlags(text, analysis.options) : text);
  const sections = [...report.sections, resultSection].map(
    (section) => section && { ...section, caption: formatMentions(section.caption) },
  );
  return renderPage(
    { ...report, summary: report.summary.map(formatMentions), sections },
    options,
    result.provenance,
    commandLine,
  );
}
