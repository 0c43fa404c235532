// PNG files are assembled here, since resvg's encoder records no resolution and takes longer than rasterizing does.
import { computeCrc32, deflateBytes, encodeUtf8, rasterizeSvg } from "#platform";
import { LimitError } from "../../utils/errors.ts";
import { concatBytes } from "../../utils/typed-arrays.ts";
import { PIXELS_PER_INCH, prepareForPrint, readDocumentSize } from "./print.ts";

/** The resolution that journals require. */
const DOTS_PER_INCH = 300;
const METERS_PER_INCH = 0.0254;
/** A page of A2. The pixels are in memory three times, at 4 bytes each. */
const MAX_PIXEL_COUNT = 35e6;

const SIGNATURE = Uint8Array.fromHex("89504e470d0a1a0a");
/** 8-bit RGBA, the standard compression and filter methods, and no interlacing. */
const PIXEL_FORMAT = Uint8Array.of(8, 6, 0, 0, 0);
const UNIT_METER = Uint8Array.of(1);

/** Big-endian. */
function encodeUint32(value: number): Uint8Array {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}

/** `| length 4 | type 4 | data | CRC-32 of type and data 4 |` */
function encodeChunk(type: string, ...data: Uint8Array[]): Uint8Array[] {
  const body = concatBytes([encodeUtf8(type), ...data]);
  return [encodeUint32(body.length - type.length), body, encodeUint32(computeCrc32([body]))];
}

/** Returns an SVG document as a PNG file, with the resolution from which a word processor derives its printed size. */
export async function convertToPng(svg: string): Promise<Uint8Array> {
  const scale = DOTS_PER_INCH / PIXELS_PER_INCH;
  const size = readDocumentSize(svg);
  if (size.width * size.height * scale ** 2 > MAX_PIXEL_COUNT) {
    throw new LimitError(
      `A PNG file has at most ${MAX_PIXEL_COUNT / 1e6} million pixels, a page of A2. Reduce \`width\` or \`height\`, or write .pdf or .svg.`,
    );
  }
  const { width, height, pixels } = await rasterizeSvg(prepareForPrint(svg), scale);
  // Each scanline starts with its filter type, which is 0 for none.
  const stride = 4 * width;
  const scanlines = new Uint8Array(height * (1 + stride));
  for (let y = 0; y < height; y++) scanlines.set(pixels.subarray(y * stride, (y + 1) * stride), y * (1 + stride) + 1);
  const dotsPerMeter = encodeUint32(Math.round(DOTS_PER_INCH / METERS_PER_INCH));
  return concatBytes([
    SIGNATURE,
    ...encodeChunk("IHDR", encodeUint32(width), encodeUint32(height), PIXEL_FORMAT),
    ...encodeChunk("pHYs", dotsPerMeter, dotsPerMeter, UNIT_METER),
    ...encodeChunk("IDAT", await deflateBytes(scanlines)),
    ...encodeChunk("IEND"),
  ]);
}
