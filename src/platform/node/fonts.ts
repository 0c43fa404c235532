// Neither resvg's WebAssembly build nor PDFKit can find system fonts, so they are passed the font files that a figure needs.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../utils/errors.ts";
import { resolvePackageFile } from "./package-files.ts";

const ARIMO_FILES = ["400Regular/Arimo_400Regular.ttf", "700Bold/Arimo_700Bold.ttf"];

/** Arimo covers Latin, Greek, Cyrillic, Hebrew, and common punctuation and symbols. */
const NON_ARIMO_PATTERN = /[^\n -\u0377\u037A-\u052F\p{Script=Hebrew}\u1D00-\u2064\u2190-\u2195\u2212\uFFFD\p{Cf}]/gu;

/** On systems without fontconfig, these fonts cover most modern scripts. */
const SYSTEM_FONT_PATHS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["/System/Library/Fonts/Supplemental/Arial Unicode.ttf"],
  win32: ["arial.ttf", "msyh.ttc", "malgun.ttf", "Nirmala.ttf", "Nirmala.ttc", "LeelawUI.ttf", "seguisym.ttf"].map(
    (name) => join(process.env.WINDIR ?? "", "Fonts", name),
  ),
};

export function createMissingFontError(character: string): InputError {
  return new InputError(
    `No installed font has the character "${character}" of a label. Install one, such as Noto Sans for its script, or write .svg or .html.`,
  );
}

/** Queries fontconfig for a font with the first uncovered character, until all `characters` are covered. */
function findFontPaths(characters: string[]): string[] {
  const paths: string[] = [];
  let missingCodePoints = characters.map((character) => character.codePointAt(0)!);
  while (missingCodePoints.length > 0) {
    const [firstMissing] = missingCodePoints;
    const pattern = `sans-serif:charset=${firstMissing.toString(16)}`;
    const { stdout } = spawnSync("fc-match", ["--format", "%{file}\n%{charset}", pattern], { encoding: "utf8" });
    const [path, charset = ""] = (stdout ?? "").split("\n");
    const ranges = charset.split(" ").map((range) => range.split("-").map((bound) => parseInt(bound, 16)));
    const isMissing = (codePoint: number): boolean =>
      !ranges.some(([first, last = first]) => codePoint >= first && codePoint <= last);
    if (isMissing(firstMissing)) throw createMissingFontError(String.fromCodePoint(firstMissing));
    paths.push(path);
    missingCodePoints = missingCodePoints.filter(isMissing);
  }
  return paths;
}

/** Returns the bytes of font files that together cover the characters of `text`. */
export function loadFonts(text: string): Uint8Array[] {
  const characters = [...new Set(text.match(NON_ARIMO_PATTERN))];
  const systemPaths =
    characters.length > 0 ? (SYSTEM_FONT_PATHS[process.platform]?.filter(existsSync) ?? findFontPaths(characters)) : [];
  const arimoPaths = ARIMO_FILES.map((file) => resolvePackageFile(`@expo-google-fonts/arimo/${file}`));
  return [...arimoPaths, ...systemPaths].map((path) => readFileSync(path));
}
