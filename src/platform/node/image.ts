import type { PdfPage } from "../pdf-page.ts";
import type { RasterImage } from "../raster-image.ts";

/** Draws an SVG document on an opaque white background, `scale` times its size. The rasterizer loads on first use. */
export async function rasterizeSvg(svg: string, scale: number): Promise<RasterImage> {
  return (await import("./resvg.ts")).rasterizeWithResvg(svg, scale);
}

/** Draws an SVG document on one page, as vectors and text in embedded fonts. PDFKit loads on first use. */
export async function convertSvgToPdf(svg: string, page: PdfPage): Promise<Uint8Array> {
  return (await import("./pdfkit.ts")).convertWithPdfkit(svg, page);
}

/** Compresses `bytes` in the zlib format (RFC 1950). The output may differ between platforms. */
export async function deflateBytes(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  return process.getBuiltinModule("node:zlib").deflateSync(bytes, { level: 3 });
}
