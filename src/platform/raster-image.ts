export interface RasterImage {
  width: number;
  height: number;
  /** Row-major RGBA, one byte per channel. */
  pixels: Uint8Array;
}
