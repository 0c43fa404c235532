// TEI (P5 and P4) and other XML.
import type { ByteSource } from "#platform";
import { InputError } from "../../../utils/errors.ts";
import { formatList } from "../../../utils/format.ts";
import { concatBytes } from "../../../utils/typed-arrays.ts";
import { assertElementDepth } from "../../limits.ts";
import type { ReadSettings } from "../../options.ts";
import type { Fields } from "../../types.ts";
import { type Dialect, isCatalog, selectDialect } from "./dialects.ts";
import { MISSING_FILE_ELEMENT, UNKNOWN_ENTITY_ELEMENT } from "./entities.ts";
import { parseWithIncludes } from "./includes.ts";
import { type Attributes, getDeclaredNamespace, repairXml, XmlSyntaxError } from "./parse-xml.ts";
import { getHeaderFields } from "./tei-header.ts";
import { selectReading, VARIANT_ELEMENTS, type XmlElement } from "./tei-readings.ts";
import { TeiText } from "./tei-text.ts";
import { parseNameSet, TextCollector } from "./text-collector.ts";
import type { ExtractedText, ReaderContext } from "./types.ts";

const TEI_NAMESPACE = "http://www.tei-c.org/ns/1.0";
/** Each has a header, and may contain a text and further such elements. */
const TEI_ROOT_ELEMENTS = parseNameSet("TEI TEI.2 teiCorpus teiCorpus.2");

/** The file itself, or one of its `TEI_ROOT_ELEMENTS`. */
interface TextScope {
  fields: Fields;
  parts: Uint8Array[];
  /** It contains other scopes, and is a text only if it also has words of its own. */
  isContainer?: boolean;
}

/** Receives the parser's events. Headers and variant readings are parsed into trees, and the rest is streamed. */
class XmlExtractor {
  isCatalog = false;
  readonly missingHrefs = new Set<string>();
  readonly unknownEntities = new Set<string>();
  readonly #choice: ReadSettings["choice"];
  readonly #collector: TextCollector;
  readonly #teiText: TeiText;
  readonly #scopes: TextScope[] = [{ fields: {}, parts: [] }];
  readonly #openScopes = [...this.#scopes];
  /** The names of the open elements outside the tree. */
  readonly #openNames: string[] = [];
  readonly #openTreeElements: XmlElement[] = [];
  /** The index in `#openNames` from which elements are TEI. */
  #teiDepth = Infinity;
  #dialect: Dialect | undefined;
  #isParallelSegmentation = true;

  constructor(settings: ReadSettings, expectedBytes: number) {
    this.#choice = settings.choice;
    this.#collector = new TextCollector(settings, expectedBytes);
    this.#teiText = new TeiText(this.#collector, settings.choice);
  }

  /** Whether the position is among the members of a `teiCorpus` that has no author for them to inherit. */
  get isInAnonymousCorpus(): boolean {
    const isInCorpus = this.#openTreeElements.length === 0 && this.#openNames.at(-1) === "teiCorpus";
    return isInCorpus && !this.#openScopes.at(-1)!.fields.author;
  }

  readonly onOpen = (name: string, attributes: Attributes, qualifiedName: string): void => {
    const depth = this.#openNames.length;
    if (this.#teiDepth > depth) {
      const namespace = getDeclaredNamespace(qualifiedName, attributes);
      if (namespace === TEI_NAMESPACE || name === "teiHeader" || TEI_ROOT_ELEMENTS.has(name)) this.#teiDepth = depth;
      if (!this.#dialect) [this.#dialect, this.isCatalog] = [selectDialect(name), isCatalog(name, namespace)];
    }
    const isTreeRoot = this.#teiDepth <= depth && (name === "teiHeader" || VARIANT_ELEMENTS.has(name));
    if (!isTreeRoot && this.#openTreeElements.length === 0) return this.#openElement(name, attributes, false);
    const element: XmlElement = { name, attributes, children: [] };
    this.#openTreeElements.at(-1)?.children.push(element);
    assertElementDepth(depth + this.#openTreeElements.push(element));
  };

  readonly onText = (text: string): void => {
    if (this.#openTreeElements.length > 0) this.#openTreeElements.at(-1)!.children.push(text);
    else this.#teiText.addText(text);
  };

  readonly onClose = (): void => {
    const element = this.#openTreeElements.pop();
    if (!element) return this.#closeElement();
    const { name, attributes } = element;
    if (name === "variantEncoding") this.#isParallelSegmentation = !/^(double|location)/.test(attributes.method ?? "");
    if (name === "teiHeader") Object.assign(this.#openScopes.at(-1)!.fields, getHeaderFields(element));
    selectReading(element, this.#choice, this.#isParallelSegmentation);
    if (this.#openTreeElements.length === 0) this.#emitNode(element);
  };

  finishTexts(): ExtractedText[] {
    this.#finishPart();
    const format = this.#teiDepth === Infinity ? "xml" : "tei";
    const texts = this.#scopes
      .map(({ fields, parts, isContainer }) => ({
        text: parts.length > 1 ? concatBytes(parts) : parts[0],
        fields,
        isContainer,
      }))
      // What a wrapper of another vocabulary has around TEI documents is not a text.
      .filter(({ text, isContainer }, index) => !isContainer || (index > 0 && text.some((byte) => byte > 0x20)));
    return texts.map(({ text, fields }, index) => ({
      text,
      fields,
      format,
      name: texts.length > 1 ? String(index + 1) : undefined,
    }));
  }

  #emitNode(node: XmlElement | string): void {
    if (typeof node === "string") return this.#teiText.addText(node);
    this.#openElement(node.name, node.attributes, node.isRejected ?? false);
    for (const child of node.children) this.#emitNode(child);
    this.#closeElement();
  }

  #openElement(name: string, attributes: Attributes, isRejected: boolean): void {
    if (name === MISSING_FILE_ELEMENT && this.#collector.isCollecting) this.missingHrefs.add(attributes.href ?? "");
    if (name === UNKNOWN_ENTITY_ELEMENT && this.#collector.isCollecting)
      this.unknownEntities.add(`&${attributes.name};`);
    if (this.#openNames.push(name) <= this.#teiDepth) {
      const isInline = name === UNKNOWN_ENTITY_ELEMENT;
      return this.#collector.openElement(
        name,
        isInline ? { isDropped: false, isBoundary: false } : this.#dialect!(name, attributes),
      );
    }
    if (TEI_ROOT_ELEMENTS.has(name)) {
      const parent = this.#openScopes.at(-1)!;
      this.#finishPart();
      parent.isContainer = true;
      const { author } = parent.fields;
      this.#scopes.push({ fields: author === undefined ? {} : { author }, parts: [] });
      this.#openScopes.push(this.#scopes.at(-1)!);
    }
    this.#teiText.openElement(name, attributes, isRejected);
  }

  #closeElement(): void {
    const name = this.#openNames.pop()!;
    if (this.#openNames.length < this.#teiDepth) return this.#collector.closeElement();
    this.#teiText.closeElement();
    if (!TEI_ROOT_ELEMENTS.has(name)) return;
    this.#finishPart();
    this.#openScopes.pop();
  }

  #finishPart(): void {
    this.#teiText.finishText();
    this.#openScopes.at(-1)!.parts.push(this.#collector.finishText());
  }
}

function extractTexts(xml: Uint8Array, context: ReaderContext): ExtractedText[] | undefined {
  const { settings, isEntireCorpus, linkedFiles, notices } = context;
  const extractor = new XmlExtractor(settings, xml.length);
  parseWithIncludes(xml, {
    handlers: extractor,
    isLenient: settings.lenientXml,
    loadText: (path) => linkedFiles.includeText(path),
    // The members of such a corpus are read as the files that they are, and so keep their names.
    shouldInclude: () => isEntireCorpus || !extractor.isInAnonymousCorpus,
  });
  if (extractor.isCatalog && !isEntireCorpus) return undefined;
  const { missingHrefs, unknownEntities } = extractor;
  if (missingHrefs.size > 0) {
    const hrefs = formatList([...missingHrefs], "and", 3);
    if (!settings.lenientXml)
      throw new InputError(
        `it includes ${hrefs}, ${linkedFiles.failureReason}. Add it to the corpus, or set \`lenientXml\` to omit what is missing`,
      );
    notices.push("Read without included files that are missing");
  }
  if (unknownEntities.size > 0)
    notices.push(`Read without ${formatList([...unknownEntities], "and", 3)}, as the DTD is not in the corpus`);
  return extractor.finishTexts();
}

/** Returns one text, or one for each `TEI` element. */
export function readXml(source: ByteSource, context: ReaderContext): ExtractedText[] | undefined {
  const xml = source.read();
  if (context.settings.lenientXml) return extractTexts(repairXml(xml), context);
  try {
    return extractTexts(xml, context);
  } catch (error) {
    if (!(error instanceof XmlSyntaxError)) throw error;
  }
  try {
    return extractTexts(repairXml(xml), context);
  } catch (error) {
    throw error instanceof XmlSyntaxError
      ? new InputError(`${error.message}. Correct it, or set \`lenientXml\``)
      : error;
  }
}
