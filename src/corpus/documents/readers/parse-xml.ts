import { SAXParser } from "sax";
import { decodeUtf8, encodeUtf8 } from "#platform";
import { InputError } from "../../../utils/errors.ts";
import { createEntityError, MAX_ENTITY_DEPTH } from "../../limits.ts";
import { decodeMarkupChunks } from "./markup-chunks.ts";

export type Attributes = Record<string, string | undefined>;

export interface XmlHandlers {
  /** `name` is `qualifiedName` without its namespace prefix. */
  onOpen(this: void, name: string, attributes: Attributes, qualifiedName: string): void;
  onClose?(this: void): void;
  onText?(this: void, text: string): void;
}

export interface EntityResolver {
  /** Receives the content of the document type declaration. */
  declareDoctype(doctype: string): void;
  /** Returns the markup that replaces a reference, which is not empty, or `undefined` if the reference is an error. */
  resolveEntity(name: string, isInAttribute: boolean): string | undefined;
}

interface ParseOptions {
  /** Repairs the structure as an HTML parser would, instead of throwing. */
  isLenient?: boolean;
  entities?: EntityResolver;
}

export class XmlSyntaxError extends InputError {}

/** Violations of well-formedness that cannot change the text. */
const HARMLESS_ERROR_PATTERN = /XML declaration|Malformed comment|Duplicate attribute|< in attribute value/;
/** A comment or CDATA section, a start or end tag, or a `<` or `&` that starts no markup. */
const REPAIR_PATTERN =
  /<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)|(<\/?[\p{L}_:][^<>]*>)|(<(?![!?][\p{L}[])|&(?!#?[\p{L}\d_:.-]+;))/gu;
const BARE_AMPERSAND_PATTERN = /&(?!#?[\p{L}\d_:.-]+;)/gu;

/**
 * Escapes each `&` and `<` that can only be text, as in "tea & cake <3". In tags it also replaces astral characters,
 * which XML allows in names and the parser does not. Line numbers are unchanged.
 */
export function repairXml(utf8: Uint8Array): Uint8Array {
  const repairToken = (token: string, tag?: string, delimiter?: string): string => {
    if (delimiter) return `&#${delimiter.charCodeAt(0)};`;
    return tag?.replace(BARE_AMPERSAND_PATTERN, "&amp;").replace(/[\u{10000}-\u{EFFFF}]/gu, "_") ?? token;
  };
  return encodeUtf8(decodeUtf8(utf8).replace(REPAIR_PATTERN, repairToken));
}

/** Returns the namespace of an element, if the element itself declares it. */
export function getDeclaredNamespace(qualifiedName: string, attributes: Attributes): string | undefined {
  const colonIndex = qualifiedName.indexOf(":");
  return attributes[colonIndex < 0 ? "xmlns" : `xmlns:${qualifiedName.slice(0, colonIndex)}`];
}

/** Calls `handlers` for each event. Every `onOpen` has an `onClose`. */
export function parseXml(utf8: Uint8Array, handlers: XmlHandlers, { isLenient, entities }: ParseOptions = {}): void {
  const { onOpen, onClose, onText } = handlers;
  const parser = new SAXParser(!isLenient, {
    keepCase: true,
    noscript: true,
    unparsedEntities: entities !== undefined,
    maxEntityDepth: MAX_ENTITY_DEPTH,
    maxEntityCount: Infinity,
    maxBufferLength: Infinity,
  });
  const throwSyntaxError = (reason: string): never => {
    throw new XmlSyntaxError(`line ${parser.line + 1} is not well-formed XML (${reason})`);
  };
  parser.onerror = ({ message }) => {
    if (message.includes("entity depth")) throw createEntityError();
    if (isLenient || HARMLESS_ERROR_PATTERN.test(message)) parser.resume();
    else throwSyntaxError(message[0].toLowerCase() + message.slice(1).replace(/\.?\n.*/s, ""));
  };
  parser.onopentag = ({ name, attributes }) => onOpen(name.slice(name.indexOf(":") + 1), attributes, name);
  if (onClose) parser.onclosetag = onClose;
  if (onText) parser.ontext = parser.oncdata = onText;
  if (entities) {
    parser.ondoctype = (doctype) => entities.declareDoctype(doctype);
    // Within a start tag, `parser.tag` is not yet among the open tags.
    const resolveEntity = (_: unknown, name: string): string | undefined =>
      entities.resolveEntity(name, parser.tag !== (parser.tags.at(-1) ?? null)) ??
      (isLenient ? undefined : throwSyntaxError(`&${name}; is not defined`));
    parser.ENTITIES = new Proxy<Record<string, string>>({}, { get: resolveEntity });
  }
  for (const chunk of decodeMarkupChunks(utf8)) parser.write(chunk);
  const unclosedCount = parser.tags.length;
  parser.close();
  for (let i = 0; i < unclosedCount; i++) onClose?.();
}

/** Returns a function that lists the attributes of all elements with a name. */
export function indexElements(xml: Uint8Array | undefined): (name: string) => Attributes[] {
  const attributesByName = new Map<string, Attributes[]>();
  const onOpen = (name: string, attributes: Attributes): void =>
    void attributesByName.getOrInsert(name, []).push(attributes);
  if (xml) parseXml(xml, { onOpen }, { isLenient: true });
  return (name) => attributesByName.get(name) ?? [];
}
