import { convertSvgToPdf } from "#platform";
import { POINTS_PER_PIXEL, prepareForPrint, readDocumentSize } from "./print.ts";

/** Returns an SVG document as a vector PDF file of one page of the same size, with its fonts embedded. */
export function convertToPdf(svg: string, title: string): Promise<Uint8Array> {
  const { width, height } = readDocumentSize(svg);
  const page = { width: width * POINTS_PER_PIXEL, height: height * POINTS_PER_PIXEL, title };
  return convertSvgToPdf(prepareForPrint(svg), page);
}
