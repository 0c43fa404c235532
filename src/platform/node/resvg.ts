import { readFileSync } from "node:fs";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import type { RasterImage } from "../raster-image.ts";
import { loadFonts } from "./fonts.ts";
import { resolvePackageFile } from "./package-files.ts";

let initialization: Promise<void> | undefined;

/**
 * resvg advances only by the widest glyph of a cluster, so the spacing vowel signs of Indic scripts would overlap the
 * next letter. This adds a no-break space, which is about as wide, after each.
 */
function padVowelSigns(svg: string): string {
  return svg.replace(/\p{Mc}\p{M}*/gu, "$&\u00A0");
}

export async function rasterizeWithResvg(svg: string, scale: number): Promise<RasterImage> {
  await (initialization ??= initWasm(readFileSync(resolvePackageFile("@resvg/resvg-wasm/index_bg.wasm"))));
  const renderer = new Resvg(padVowelSigns(svg), {
    background: "white",
    fitTo: { mode: "zoom", value: scale },
    font: { fontBuffers: loadFonts(svg), defaultFontFamily: "Arimo" },
  });
  const image = renderer.render();
  // `pixels` is a copy, so it outlives the image.
  const { width, height, pixels } = image;
  image.free();
  renderer.free();
  return { width, height, pixels };
}
