// The entities that a DTD declares (XML 1.0, section 4), and those of HTML, which include most of ISO's entity sets.
import { decodeHTMLStrict } from "entities/decode";
import { decodeUtf8 } from "#platform";
import { createEntityError, MAX_ENTITY_DEPTH, MAX_ENTITY_LENGTH } from "../../limits.ts";
import { resolveHref, type TextLoader } from "./linked-files.ts";
import type { EntityResolver } from "./parse-xml.ts";

/** Reserved element names, which stand in the event stream for content that could not be loaded. */
export const MISSING_FILE_ELEMENT = "xml-missing-file";
export const UNKNOWN_ENTITY_ELEMENT = "xml-unknown-entity";

/** An internal entity, or an external one. */
type Declaration = { value: string } | { href: string; basePath: string };

const LITERAL = `"[^"]*"|'[^']*'`;
const EXTERNAL_ID = String.raw`(?:SYSTEM|PUBLIC\s+(?:${LITERAL}))\s+(${LITERAL})`;
const DOCTYPE_PATTERN = new RegExp(String.raw`^\s*[^\s[]+\s+${EXTERNAL_ID}`);
/** An entity declaration, a parameter entity reference, or a comment, literal or ignored section that may look like one. */
const DTD_TOKEN_PATTERN = new RegExp(
  String.raw`<!ENTITY\s+(%\s+)?([^\s%<]+)\s+(?:(${LITERAL})|${EXTERNAL_ID})|%([^\s%;]+);|<!--[^]*?(?:-->|$)|<!\[\s*IGNORE[^]*?(?:\]\]>|$)|${LITERAL}`,
  "g",
);
const PREDEFINED_ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));

const escapeCharacter = (character: string): string => `&#${character.charCodeAt(0)};`;

export class EntityTable implements EntityResolver {
  /** A parameter entity's key starts with "%". */
  readonly #declarations = new Map<string, Declaration>();
  readonly #path: string;
  readonly #loadText: TextLoader;
  #expandedLength = 0;
  /** If so, an undeclared entity is not an error (section 4.1). */
  #hasExternalDeclarations = false;

  /** `path` is that of the document, in the form that `loadText` takes. */
  constructor(path: string, loadText: TextLoader) {
    this.#path = path;
    this.#loadText = loadText;
  }

  declareDoctype(doctype: string): void {
    this.#declareEntities(doctype, this.#path, 0);
    const systemLiteral = DOCTYPE_PATTERN.exec(doctype)?.[1];
    if (systemLiteral) this.#includeDeclarations({ href: systemLiteral.slice(1, -1), basePath: this.#path }, 0);
  }

  resolveEntity(name: string, isInAttribute: boolean): string | undefined {
    const markup = PREDEFINED_ENTITIES.get(name) ?? this.#expandEntity(name, isInAttribute);
    return markup === "" ? (isInAttribute ? " " : "<!---->") : markup;
  }

  #expandEntity(name: string, isInAttribute: boolean): string | undefined {
    const declaration = this.#declarations.get(name);
    if (!declaration) {
      const characters = decodeHTMLStrict(`&${name};`);
      if (characters !== `&${name};`) return characters.replace(/[&<"'\n]/g, escapeCharacter);
      if (!this.#hasExternalDeclarations) return undefined;
      return isInAttribute ? "" : `<${UNKNOWN_ENTITY_ELEMENT} name="${name}"/>`;
    }
    // Line breaks are replaced so that the parser's line numbers remain those of the document.
    const markup = this.#loadValue(declaration)?.replace(/[\r\n]/g, " ");
    // The parser would take a reference that expands to itself for text.
    if (markup === `&${name};`) throw createEntityError();
    if (isInAttribute) return markup?.replace(/["']/g, escapeCharacter) ?? "";
    if (markup !== undefined || !("href" in declaration)) return markup;
    return `<${MISSING_FILE_ELEMENT} href="${declaration.href.replace(/[&<"]/g, escapeCharacter)}"/>`;
  }

  /** Returns the replacement text, or `undefined` if its file is not available. */
  #loadValue(declaration: Declaration): string | undefined {
    if ("href" in declaration) {
      const content = this.#loadText(resolveHref(declaration.basePath, declaration.href));
      return content && decodeUtf8(content).replace(/^<\?xml\s[^>]*>/, "");
    }
    if ((this.#expandedLength += declaration.value.length) > MAX_ENTITY_LENGTH) throw createEntityError();
    return declaration.value;
  }

  #includeDeclarations(declaration: Declaration | undefined, depth: number): void {
    if (depth >= MAX_ENTITY_DEPTH) throw createEntityError();
    this.#hasExternalDeclarations = true;
    if (!declaration) return;
    const basePath = "href" in declaration ? resolveHref(declaration.basePath, declaration.href) : this.#path;
    this.#declareEntities(this.#loadValue(declaration) ?? "", basePath, depth + 1);
  }

  /** Character references and parameter entities are expanded when an entity is declared (section 4.5). */
  #parseLiteral(literal: string): string {
    return literal.slice(1, -1).replace(/&#\w+;|(%[^\s%;]+);/g, (reference, key?: string) => {
      if (key === undefined) return decodeHTMLStrict(reference);
      const declaration = this.#declarations.get(key);
      return (declaration && this.#loadValue(declaration)) ?? reference;
    });
  }

  #declareEntities(dtd: string, basePath: string, depth: number): void {
    for (const [, percentSign, name, literal, systemLiteral, referenceName] of dtd.matchAll(DTD_TOKEN_PATTERN)) {
      if (referenceName) this.#includeDeclarations(this.#declarations.get(`%${referenceName}`), depth);
      // If an entity is declared twice, the first declaration applies.
      else if (name)
        this.#declarations.getOrInsertComputed(percentSign ? `%${name}` : name, () =>
          literal ? { value: this.#parseLiteral(literal) } : { href: systemLiteral.slice(1, -1), basePath },
        );
    }
  }
}
