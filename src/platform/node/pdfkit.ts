import { buffer } from "node:stream/consumers";
import type PDFKitDocument from "pdfkit";
import drawSvg from "svg-to-pdfkit";
import type { PdfPage } from "../pdf-page.ts";
import { requireDependency } from "./package-files.ts";
import { loadPdfFonts, splitIntoRuns } from "./pdf-text.ts";

/** svg-to-pdfkit ignores `paint-order`, so labels with a white halo are drawn again without it, on top. */
function redrawOverHalos(svg: string): string {
  const groupPattern = /<g [^>]*paint-order="stroke"[^>]*(?<!\/)>.*?<\/g>/gs;
  return svg.replace(groupPattern, (group) => group + group.replace(/ stroke="[^"]*"/, ""));
}

export async function convertWithPdfkit(svg: string, { width, height, title }: PdfPage): Promise<Uint8Array> {
  const fonts = loadPdfFonts(svg);
  const PDFDocument = requireDependency("pdfkit") as typeof PDFKitDocument;
  const document = new PDFDocument({
    size: [width, height],
    // The default font, Helvetica, would not be embedded.
    font: "",
    // With a fixed date, a figure always has the same bytes.
    info: { Title: title, Creator: "burrows", CreationDate: new Date(0) },
  });
  for (const [index, { bytes, faceName }] of fonts.entries()) document.registerFont(`font${index}`, bytes, faceName);
  drawSvg(document, splitIntoRuns(redrawOverHalos(svg), fonts), 0, 0, {
    width,
    height,
    // A run of `splitIntoRuns` has a font's index as its family. Fonts 0 and 1 are Arimo's regular and bold.
    fontCallback: (family, isBold) => `font${Number(family) || Number(isBold)}`,
  });
  document.end();
  return buffer(document);
}
