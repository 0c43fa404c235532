import { UsageError } from "../../utils/errors.ts";
import type { PdfPage } from "../pdf-page.ts";
import type { RasterImage } from "../raster-image.ts";

/** Uses the browser's fonts. It needs a document, since browsers do not decode SVG in a worker. */
export async function rasterizeSvg(svg: string, scale: number): Promise<RasterImage> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const [width, height] = [image.width, image.height].map((length) => Math.round(length * scale));
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  return { width, height, pixels: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
}

export function convertSvgToPdf(_svg: string, _page: PdfPage): Promise<Uint8Array> {
  return Promise.reject(
    new UsageError("A browser has no font files to embed in a PDF. Use SVG or PNG, or run in Node."),
  );
}

export function deflateBytes(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  return new Response(new Blob([bytes]).stream().pipeThrough(new CompressionStream("deflate"))).bytes();
}
