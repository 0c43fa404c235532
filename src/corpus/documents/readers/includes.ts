// XInclude 1.0. The events of an included file take the place of the `include` element's.
import { decodeUtf8 } from "#platform";
import { InputError, LimitError } from "../../../utils/errors.ts";
import { MAX_ENTITY_DEPTH } from "../../limits.ts";
import { resolveHref, type TextLoader } from "./linked-files.ts";
import { EntityTable, MISSING_FILE_ELEMENT } from "./entities.ts";
import { type Attributes, parseXml, type XmlHandlers, XmlSyntaxError } from "./parse-xml.ts";

export interface IncludeContext {
  handlers: Required<XmlHandlers>;
  isLenient: boolean;
  loadText: TextLoader;
  /** Whether to load an `include` at the current position. */
  shouldInclude(this: void): boolean;
}

/** Returns handlers that pass on only the elements for which `isSelected` holds, with their content. */
function filterElements(
  handlers: Required<XmlHandlers>,
  isSelected: (attributes: Attributes) => boolean,
): Required<XmlHandlers> {
  let depth = 0;
  return {
    onOpen(name, attributes, qualifiedName) {
      if (depth > 0 || isSelected(attributes)) depth++;
      if (depth > 0) handlers.onOpen(name, attributes, qualifiedName);
    },
    onText(text) {
      if (depth > 0) handlers.onText(text);
    },
    onClose() {
      if (depth > 0) handlers.onClose();
      depth = Math.max(0, depth - 1);
    },
  };
}

/** Returns false if the file is not available, or if `xpointer` is not the identifier of one of its elements. */
function includeFile({ href, parse, xpointer }: Attributes, paths: string[], context: IncludeContext): boolean {
  const path = href ? resolveHref(paths.at(-1)!, href) : undefined;
  const content = path === undefined ? undefined : context.loadText(path);
  if (!content) return false;
  if (parse === "text") {
    context.handlers.onText(decodeUtf8(content));
    return true;
  }
  if (paths.length > MAX_ENTITY_DEPTH)
    throw new LimitError(`its includes form a cycle, or nest deeper than the limit of ${MAX_ENTITY_DEPTH}`);
  let isFound = xpointer === undefined;
  const isTarget = (attributes: Attributes): boolean =>
    !isFound && (isFound = xpointer!.replace(/^element\((.*)\)$/, "$1") === (attributes["xml:id"] ?? attributes.id));
  try {
    const handlers = isFound ? context.handlers : filterElements(context.handlers, isTarget);
    parseWithIncludes(content, { ...context, handlers }, [...paths, path!]);
  } catch (error) {
    throw error instanceof XmlSyntaxError ? new InputError(`in its included file ${href}, ${error.message}`) : error;
  }
  return isFound;
}

/** Like `parseXml`, with entities and included files. `paths` are those of the including files, and then that of `xml`. */
export function parseWithIncludes(xml: Uint8Array, context: IncludeContext, paths = [""]): void {
  const { onOpen, onText, onClose } = context.handlers;
  /** The open `include` and `fallback` elements, and all those in ignored content. Their tags are not passed on. */
  const hiddenElements: { depth: number; isContentIgnored: boolean; missingHref?: string | undefined }[] = [];
  let depth = 0;
  let isIgnoring = false;

  const hideElement = (name: string, attributes: Attributes): void => {
    const parent = hiddenElements.at(-1);
    if (isIgnoring) {
      const isFallbackUsed = name === "fallback" && parent!.missingHref !== undefined;
      if (isFallbackUsed) parent!.missingHref = undefined;
      hiddenElements.push({ depth, isContentIgnored: (isIgnoring = !isFallbackUsed) });
    } else {
      const isMissing = context.shouldInclude() && !includeFile(attributes, paths, context);
      const { href = "", xpointer } = attributes;
      const missingHref = isMissing ? href + (xpointer ? `#${xpointer}` : "") : undefined;
      hiddenElements.push({ depth, isContentIgnored: (isIgnoring = true), missingHref });
    }
  };
  const handlers: XmlHandlers = {
    onOpen(name, attributes, qualifiedName) {
      depth++;
      if (isIgnoring || (name === "include" && (attributes.href ?? attributes.xpointer))) hideElement(name, attributes);
      else onOpen(name, attributes, qualifiedName);
    },
    onText(text) {
      if (!isIgnoring) onText(text);
    },
    onClose() {
      if (depth-- !== hiddenElements.at(-1)?.depth) return onClose();
      const { missingHref } = hiddenElements.pop()!;
      isIgnoring = hiddenElements.at(-1)?.isContentIgnored ?? false;
      if (missingHref === undefined) return;
      onOpen(MISSING_FILE_ELEMENT, { href: missingHref }, MISSING_FILE_ELEMENT);
      onClose();
    },
  };
  parseXml(xml, handlers, { isLenient: context.isLenient, entities: new EntityTable(paths.at(-1)!, context.loadText) });
}
