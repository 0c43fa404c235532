// EPUB 2 and 3: the chapters in the order of the spine. Every path is resolved inside the book.
import { type ByteSource, freeBytes } from "#platform";
import { InputError } from "../../../utils/errors.ts";
import { concatBytes } from "../../../utils/typed-arrays.ts";
import { decodeForParsing } from "../../decoding/encoding.ts";
import { EPUB_CONTAINER_PATH } from "../../names.ts";
import type { ReadSettings } from "../../options.ts";
import { resolveHref } from "./linked-files.ts";
import { extractHtmlText } from "./html.ts";
import { type Attributes, indexElements } from "./parse-xml.ts";
import { parseNameSet } from "./text-collector.ts";
import type { ExtractedText, ReaderContext } from "./types.ts";
import { openZipPackage, type Package } from "./zip-package.ts";

/** The paratext that EPUB 2 lists in its guide. EPUB 3 marks it with `epub:type` instead. */
const FRONT_MATTER_TYPES = parseNameSet("cover title-page toc copyright-page loi lot");
const BACK_MATTER_TYPES = parseNameSet("colophon index notes");
/** The file name that pandoc and calibre use. */
const TITLE_PAGE_PATTERN = /(^|\/)title_?page\.x?html$/i;
/** A file with more text than this contains more than a title page or a copyright page. */
const MAX_FRONT_PAGE_BYTES = 4000;
const LINE_FEED = Uint8Array.of(0x0a);

interface Chapter {
  path: string;
  /** The guide's types for the start of this file. */
  guideTypes: string[];
}

function listChapters(packageXml: Uint8Array, packagePath: string): Chapter[] {
  const findElements = indexElements(packageXml);
  const itemById = new Map(findElements("item").map((item) => [item.id, item]));
  // A reference with a fragment points into a chapter, and therefore matches no item.
  const referencesByPath = Map.groupBy(findElements("reference"), ({ href = "" }) => resolveHref(packagePath, href));
  const isDocument = ({ "media-type": type = "html" }: Attributes): boolean => /html|dtbook|oeb1|\/xml/.test(type);
  return [...new Map(findElements("itemref").map(({ idref, linear }) => [idref, linear]))].flatMap(
    ([idref, linear]) => {
      const spineItem = itemById.get(idref) ?? {};
      const item = [spineItem, itemById.get(spineItem.fallback ?? "")].find(
        (candidate) => candidate && isDocument(candidate),
      );
      if (!item || linear === "no" || /\bnav\b/.test(item.properties ?? "")) return [];
      const path = resolveHref(packagePath, item.href ?? `the item ${idref}`);
      const guideTypes = (referencesByPath.get(path) ?? []).map(({ type = "" }) => type);
      if (TITLE_PAGE_PATTERN.test(path)) guideTypes.push("title-page");
      return guideTypes.some((type) => BACK_MATTER_TYPES.has(type)) ? [] : [{ path, guideTypes }];
    },
  );
}

/**
 * The guide says only where front matter starts, so the text may follow in the same file. That is assumed if the front
 * matter is marked up, as paratext or as a list of links, or if the file is long or is where the text starts.
 */
function extractAfterFrontMatter(html: Uint8Array, guideTypes: string[], settings: ReadSettings): Uint8Array {
  let [isDelimited, hasHeading] = [false, false];
  const text = extractHtmlText(html, settings, (name, href, isParatext, collector) => {
    const isContentsEntry =
      name === "a" && href !== undefined && guideTypes.some((type) => /^(toc|lo[it])$/.test(type));
    if (isContentsEntry) collector.dropRestOfElement(["li", "p", "tr", "dt", "dd"], 5);
    if (isContentsEntry) collector.dropRestOfElement([name]);
    isDelimited ||= isParatext || isContentsEntry;
    // The first heading is that of the front matter.
    if (/^h\d$/.test(name) && !isDelimited && !hasHeading) collector.dropRestOfElement([name]);
    hasHeading ||= /^h\d$/.test(name);
  });
  return isDelimited || guideTypes.includes("text") || text.length > MAX_FRONT_PAGE_BYTES ? text : new Uint8Array(0);
}

/** For a book that is a directory, `source` is its container file. */
async function openBook(source: ByteSource, { budget, linkedFiles }: ReaderContext): Promise<Package> {
  if (!linkedFiles.isEnabled) return openZipPackage(source, budget);
  const readPart = (path: string): Uint8Array | undefined =>
    /^(\.\.)?\//.test(path) ? undefined : linkedFiles.loadFile(`../${path}`);
  return { readPart, [Symbol.dispose]() {} };
}

export async function readEpub(source: ByteSource, context: ReaderContext): Promise<ExtractedText[]> {
  const { settings } = context;
  using book = await openBook(source, context);
  const readRequiredPart = async (path: string, encoding?: string): Promise<Uint8Array> => {
    // Some books leave the percent sign of a file name unescaped, or escape the name in the archive too.
    const part = book.readPart(path) ?? book.readPart(encodeURI(path.toWellFormed()));
    if (part) return decodeForParsing(part, encoding);
    throw new InputError(`it is an incomplete EPUB file: ${path} is missing`, { code: "CORRUPT_FILE" });
  };
  const rootFiles = indexElements(await readRequiredPart(EPUB_CONTAINER_PATH))("rootfile");
  const rootFile = rootFiles.find(({ "media-type": type = "oebps" }) => type.includes("oebps")) ?? rootFiles[0];
  const packagePath = resolveHref("", rootFile?.["full-path"] ?? "content.opf").replace(/^\//, "");
  const chapters = listChapters(await readRequiredPart(packagePath), packagePath);
  const cipherReferences = indexElements(book.readPart("META-INF/encryption.xml"))("CipherReference");
  const encryptedPaths = new Set(cipherReferences.map(({ URI = "" }) => resolveHref("", URI)));
  if (chapters.some(({ path }) => encryptedPaths.has(path)))
    throw new InputError("it is locked by DRM. Use a copy without DRM");

  const texts: Uint8Array[] = [];
  for (const { path, guideTypes } of chapters) {
    const html = await readRequiredPart(path, settings.encoding);
    const hasFrontMatter = guideTypes.some((type) => FRONT_MATTER_TYPES.has(type));
    if (chapters.length === 1) guideTypes.push("text");
    texts.push(hasFrontMatter ? extractAfterFrontMatter(html, guideTypes, settings) : extractHtmlText(html, settings));
  }
  const text = concatBytes(texts.flatMap((chapterText) => [chapterText, LINE_FEED]));
  for (const chapterText of texts) freeBytes(chapterText);
  return [{ text }];
}
