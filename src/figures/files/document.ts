// A chart as an SVG document of the requested size. Charts are laid out with one font size, and the document's viewBox
// scales them to `fontSize`.
import { escapeXml, replaceInvalidXmlCharacters } from "../../formats/xml.ts";
import { type FigureOptions, MILLIMETERS_PER_INCH } from "../options.ts";
import { PIXELS_PER_INCH, POINTS_PER_PIXEL } from "./print.ts";
import type { Chart, SvgFragment } from "../types.ts";
import { FOREGROUND_COLOR } from "../drawing/palette.ts";
import { translateFragment } from "../drawing/svg.ts";
import { FONT_FAMILY, FONT_SIZE } from "../drawing/text.ts";

/** In pixels. 190 × 230 mm is the type area of most journals, less a caption. */
const PAGE_WIDTH = 718;
const PAGE_HEIGHT = 869;
const PADDING = 8;
/** No chart is laid out in less space than this. */
const MIN_LAYOUT_WIDTH = 240;
const MIN_LAYOUT_HEIGHT = 100;

export const DEFAULT_FONT_POINTS = FONT_SIZE * POINTS_PER_PIXEL;
/** A chart that exceeds its space by less than this factor is scaled down without a new layout. */
const OVERFLOW_TOLERANCE = 1.02;
const MAX_LAYOUT_COUNT = 3;

interface SvgDocument {
  svg: string;
  /** The size of the axis labels in points. It is below `fontSize` if the chart did not fit with that. */
  fontSize: number;
}

/** Rounds to a thousandth of a pixel. Further digits only enlarge the file, and differ between machines. */
function roundCoordinates(markup: string): string {
  return markup.replace(/<[^>]*>/g, (tag) =>
    tag.replace(/-?\d+(\.\d{4,}(e-\d+)?|(\.\d+)?e-\d+)/g, (number) => String(Math.round(1000 * Number(number)) / 1000)),
  );
}

function toPixels(millimeters: number | undefined): number | undefined {
  return millimeters && (millimeters * PIXELS_PER_INCH) / MILLIMETERS_PER_INCH;
}

/** Returns the padded chart, and the pixels per unit at which it fits in `width`, and in `height` if that is defined. */
function fitChart(chart: Chart, fontScale: number, width: number, height?: number): [SvgFragment, scale: number] {
  let scale = Math.min(fontScale, width / MIN_LAYOUT_WIDTH, (height ?? Infinity) / MIN_LAYOUT_HEIGHT);
  for (let layoutCount = 1; ; layoutCount++) {
    const content = chart.layOut({
      width: Math.floor(width / scale) - 2 * PADDING,
      height: Math.floor((height ?? PAGE_HEIGHT) / scale) - 2 * PADDING,
      isHeightFixed: height !== undefined,
    });
    const [paddedWidth, paddedHeight] = [content.width, content.height].map(
      (length) => Math.ceil(length - 1e-6) + 2 * PADDING,
    );
    const overflow = scale * Math.max(paddedWidth / width, paddedHeight / (height ?? Infinity));
    scale /= Math.max(1, overflow);
    if (overflow < OVERFLOW_TOLERANCE || layoutCount === MAX_LAYOUT_COUNT)
      return [{ ...content, width: paddedWidth, height: paddedHeight }, scale];
  }
}

/** `title` and `caption` are only for screen readers, since a journal typesets them separately. */
export function buildSvgDocument(
  chart: Chart,
  { title, caption }: { title: string; caption: string },
  options: FigureOptions = {},
): SvgDocument {
  const [fixedWidth, fixedHeight] = [toPixels(options.width), toPixels(options.height)];
  const fontScale = (options.fontSize ?? DEFAULT_FONT_POINTS) / DEFAULT_FONT_POINTS;
  const [content, scale] = fitChart(chart, fontScale, fixedWidth ?? PAGE_WIDTH, fixedHeight);
  const [width, height] = [fixedWidth ?? content.width * scale, fixedHeight ?? content.height * scale];
  const [viewWidth, viewHeight] = [width / scale, height / scale];
  const [x, y] = [viewWidth - content.width, viewHeight - content.height].map((slack) => PADDING + slack / 2);
  const svg =
    roundCoordinates(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${viewWidth} ${viewHeight}">`,
    ).slice(0, -1) +
    ` role="img" aria-label="${escapeXml(title)}" font-family="${FONT_FAMILY}" font-size="${FONT_SIZE}" ` +
    `color="${FOREGROUND_COLOR}" fill="${FOREGROUND_COLOR}"><desc>${escapeXml(caption)}</desc>` +
    roundCoordinates(
      `<rect width="${viewWidth}" height="${viewHeight}" fill="white"/>${translateFragment(content, x, y).markup}</svg>`,
    );
  return { svg: replaceInvalidXmlCharacters(svg), fontSize: scale * DEFAULT_FONT_POINTS };
}
