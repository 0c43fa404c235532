// The body of a Word document (ECMA-376, part 1, section 17). Notes, comments and page headers are in other parts.
import { type ByteSource, decodeUtf8, encodeUtf8, findBytes } from "#platform";
import { createMemorySource } from "../../../storage/byte-sources.ts";
import { InputError } from "../../../utils/errors.ts";
import { concatBytes } from "../../../utils/typed-arrays.ts";
import { decodeForParsing } from "../../decoding/encoding.ts";
import { detectFormat } from "../../decoding/format.ts";
import { assertArchiveDepth } from "../../limits.ts";
import { resolveHref } from "./linked-files.ts";
import { type Attributes, indexElements, parseXml } from "./parse-xml.ts";
import { parseNameSet, TextCollector } from "./text-collector.ts";
import type { ExtractedText, ReaderContext } from "./types.ts";
import { openZipPackage } from "./zip-package.ts";

/** Tracked deletions, equations, ruby annotations, and the fallback copy of a text box. */
const DROPPED_ELEMENTS = parseNameSet("del moveFrom oMath rt Fallback");
const BOUNDARY_ELEMENTS = parseNameSet("br cr tab ptab oMath txbxContent");
const VANISH_BYTES = encodeUtf8("vanish");

/** Attributes are matched by their local name, like elements. */
function getAttribute(attributes: Attributes, name: string): string | undefined {
  for (const key in attributes) if (key === name || key.endsWith(`:${name}`)) return attributes[key];
  return undefined;
}

/** A toggle property without a value is on. */
function isOn(attributes: Attributes): boolean {
  return !/^(0|false|off)$/.test(getAttribute(attributes, "val") ?? "");
}

/** Returns a function that tells whether a style hides its text, itself or through the styles on which it is based. */
function findHiddenStyles(stylesXml: Uint8Array | undefined): (id: string | undefined) => boolean {
  const styles = new Map<string | undefined, { baseId?: string | undefined; isHidden?: boolean }>();
  let style: NonNullable<ReturnType<typeof styles.get>> = {};
  const onOpen = (name: string, attributes: Attributes): void => {
    if (name === "style") styles.set(getAttribute(attributes, "styleId") ?? "", (style = {}));
    else if (name === "basedOn") style.baseId = getAttribute(attributes, "val");
    else if (name === "vanish") style.isHidden = isOn(attributes);
  };
  if (stylesXml && findBytes(stylesXml, VANISH_BYTES) >= 0) parseXml(stylesXml, { onOpen });
  // The depth is limited, since the styles may form a cycle.
  const isHiddenStyle = (id: string | undefined, depth = 0): boolean =>
    styles.has(id) && depth < 16 && (styles.get(id)!.isHidden ?? isHiddenStyle(styles.get(id)!.baseId, depth + 1));
  return isHiddenStyle;
}

/** Returns the runs of text, and between them the relationship ID of each embedded document (`altChunk`). */
function extractBody(xml: Uint8Array, isHiddenStyle: (id: string | undefined) => boolean): (Uint8Array | string)[] {
  const collector = new TextCollector({}, xml.length);
  const items: (Uint8Array | string)[] = [];
  const path: string[] = [];
  const paragraphs: { isHidden?: boolean; isMarkDeleted?: boolean }[] = [];
  /** For each open field, whether its instruction is being read. The result of a field in an instruction is not shown. */
  const fieldStates: boolean[] = [];
  let isRunHidden = false;

  const applyProperty = (name: string, attributes: Attributes, parent: string, owner: string | undefined): void => {
    const [value = "", paragraph = {}] = [getAttribute(attributes, "val"), paragraphs.at(-1)];
    if (name === "vanish" && owner === "r") isRunHidden = isOn(attributes);
    else if (name === "vanish" && owner === "pPr") paragraph.isMarkDeleted ||= isOn(attributes);
    else if (name === "rStyle" && owner === "r") isRunHidden ||= isHiddenStyle(value);
    else if (name === "pStyle" && owner === "p")
      paragraph.isHidden = /^TOC(\d|Heading)$/.test(value) || isHiddenStyle(value);
    else if ((name === "del" || name === "moveFrom") && owner === "pPr") paragraph.isMarkDeleted = true;
    else if (name === "del" && parent === "trPr") collector.dropRestOfElement(["tr"]);
    else if (name === "showingPlcHdr" ? isOn(attributes) : name === "docPartGallery" && value === "Table of Contents")
      collector.dropRestOfElement(["sdt"]);
  };
  const addText = (text: string): void => {
    if (!isRunHidden && !fieldStates.at(-1)) collector.addText(text);
  };
  const onOpen = (name: string, attributes: Attributes): void => {
    const parent = path.at(-1);
    if (parent === undefined && name !== "document") throw createFormatError();
    const isProperty = parent?.endsWith("Pr") || parent === "docPartObj";
    if (isProperty) applyProperty(name, attributes, parent!, path.at(-2));
    else if (name === "p") paragraphs.push({});
    else if (name === "r") isRunHidden = paragraphs.at(-1)?.isHidden ?? false;
    else if (name === "noBreakHyphen") addText("-");
    // The rest of this run is the note's own mark.
    else if (name === "footnoteReference" || name === "endnoteReference")
      isRunHidden ||= getAttribute(attributes, "customMarkFollows") !== undefined;
    else if (name === "altChunk" && collector.isCollecting)
      items.push(collector.finishText(), getAttribute(attributes, "id") ?? "");
    else if (name === "fldChar") {
      const type = getAttribute(attributes, "fldCharType");
      if (type !== "begin") fieldStates.pop();
      if (type !== "end") fieldStates.push(type === "begin" || (fieldStates.at(-1) ?? false));
    }
    path.push(name);
    collector.openElement(name, {
      isDropped: DROPPED_ELEMENTS.has(name),
      isBoundary: BOUNDARY_ELEMENTS.has(name) && parent !== "tabs",
    });
  };
  parseXml(xml, {
    onOpen,
    onText(text) {
      if (path.at(-1) === "t") addText(text);
    },
    onClose() {
      // A paragraph whose mark is deleted or hidden continues in the next.
      if (path.pop() === "p" && !paragraphs.pop()?.isMarkDeleted) collector.addText("\n\n");
      collector.closeElement();
    },
  });
  return [...items, collector.finishText()];
}

function createFormatError(): InputError {
  return new InputError("it is not a Word document. Save it as .docx or as plain text");
}

async function extractEmbeddedText(
  name: string,
  bytes: Uint8Array | undefined,
  context: ReaderContext,
  depth: number,
): Promise<Uint8Array> {
  const { format, content } = await detectFormat(
    createMemorySource(name, bytes ?? new Uint8Array(0)),
    context.settings,
  );
  if (format === "docx") return extractDocument(content, context, depth + 1);
  if (format === "html") return (await import("./html.ts")).extractHtmlText(content.read(), {});
  if (bytes && format === "text" && !/^(MIME-Version|Content-Type|From):/im.test(decodeUtf8(bytes, 0, 200)))
    return content.read();
  throw new InputError(
    `part of its text is in the embedded file ${name}, which cannot be read. Open it in Word, and save it again`,
  );
}

async function extractDocument(source: ByteSource, context: ReaderContext, depth: number): Promise<Uint8Array> {
  assertArchiveDepth(depth);
  using zipPackage = await openZipPackage(source, context.budget);
  const readXmlPart = async (path: string | undefined): Promise<Uint8Array | undefined> => {
    const part = path === undefined ? undefined : zipPackage.readPart(path);
    return part && decodeForParsing(part);
  };
  /** Returns a function that finds the target of one of a part's relationships, by its ID or the end of its type. */
  const readRelationships = async (partPath: string): Promise<(key: string) => string | undefined> => {
    const relationships = indexElements(await readXmlPart(partPath.replace(/[^/]*$/, "_rels/$&.rels")))("Relationship");
    const pathByKey = new Map<string | undefined, string>();
    for (const { Id, Type = "", Target = "" } of relationships)
      for (const key of [Id, Type.slice(Type.lastIndexOf("/"))])
        pathByKey.set(key, resolveHref(partPath, Target).replace(/^\//, ""));
    return (key) => pathByKey.get(key);
  };

  const mainPath = (await readRelationships(""))("/officeDocument") ?? "word/document.xml";
  const [body, findTarget] = [await readXmlPart(mainPath), await readRelationships(mainPath)];
  if (!body) throw createFormatError();
  const texts: Uint8Array[] = [];
  for (const item of extractBody(body, findHiddenStyles(await readXmlPart(findTarget("/styles"))))) {
    if (typeof item !== "string") texts.push(item);
    else {
      const path = findTarget(item) ?? item;
      texts.push(await extractEmbeddedText(path, zipPackage.readPart(path), context, depth), encodeUtf8("\n\n"));
    }
  }
  return texts.length > 1 ? concatBytes(texts) : texts[0];
}

export async function readDocx(source: ByteSource, context: ReaderContext): Promise<ExtractedText[]> {
  return [{ text: await extractDocument(source, context, 0) }];
}
