// The roles of the elements in each XML vocabulary other than TEI.
import type { Attributes } from "./parse-xml.ts";
import { EDITORIAL_NAMES } from "./tei-text.ts";
import { type ElementRole, parseNameSet } from "./text-collector.ts";

export type Dialect = (name: string, attributes: Attributes) => ElementRole;

/** Metadata, notes and embedded files, including those in the flat XML of OpenDocument and Word. */
const DROPPED_NAMES = `${EDITORIAL_NAMES} meta metadata Metadata DocumentProperties coreProperties settings footnote
  endnote binary binaryData binary-data binData`;
const INLINE_NAMES = "a b i u em strong span sub sup hi emph emphasis italic bold sc font name foreign c g";

/** Returns a dialect in which every element ends a word, except `INLINE_NAMES` and `extraInlineNames`. */
function createBlockDialect(extraDroppedNames = "", extraInlineNames = ""): Dialect {
  const droppedElements = parseNameSet(`${DROPPED_NAMES} ${extraDroppedNames}`);
  const inlineElements = parseNameSet(`${INLINE_NAMES} ${extraInlineNames}`);
  return (name) => ({ isDropped: droppedElements.has(name), isBoundary: !inlineElements.has(name) });
}

const getGenericRole = createBlockDialect();

const getDocBookRoleByName = createBlockDialect(
  "indexterm remark annotation titleabbrev toc lot bibliography colophon imageobject",
  "phrase quote link ulink literal foreignphrase citetitle personname subscript superscript abbrev acronym anchor",
);
/** Version 5 has `info` where version 4 has `bookinfo`, `chapterinfo` and so on. */
const getDocBookRole: Dialect = (name, attributes) =>
  name.endsWith("info") ? { isDropped: true, isBoundary: true } : getDocBookRoleByName(name, attributes);

const getFictionBookRoleByName = createBlockDialect("description stylesheet annotation", "strikethrough code");
/** Its `style` is inline text. Notes are in a separate `body`, and each has a link that shows its number. */
const getFictionBookRole: Dialect = (name, attributes) => {
  if (name === "style") return { isDropped: false, isBoundary: false };
  const isNote = name === "body" ? /notes|comments/.test(attributes.name ?? "") : attributes.type === "note";
  return isNote ? { isDropped: true, isBoundary: true } : getFictionBookRoleByName(name, attributes);
};

const DOCBOOK_ROOTS = parseNameSet("set book part article chapter appendix preface section sect1 reference refentry");

/** The vocabularies that describe texts instead of containing them: CTS, METS, MODS, MARC, RDF, OPF, and XML's own. */
const CATALOG_NAMESPACE_PATTERN =
  /chs\.harvard\.edu\/xmlns\/cts|capitains|loc\.gov\/(METS|mods|MARC21)|22-rdf-syntax-ns|OAI\/2\.0\/oai_dc|idpf\.org\/2007\/opf|z3986\/2005\/ncx|XSL\/Transform|XMLSchema|relaxng\.org|schematron|xml:catalog|expath\.org|exist-db\.org|sitemaps\.org/;
const CATALOG_ROOTS = parseNameSet("TextInventory textgroup metadata manifest");

/** Whether a file with this root element is not a text. */
export function isCatalog(rootName: string, namespace = ""): boolean {
  return CATALOG_ROOTS.has(rootName) || CATALOG_NAMESPACE_PATTERN.test(namespace);
}

const getWord2003Role = createBlockDialect(
  "pPr rPr instrText styles fonts hdr ftr annotation",
  "r t proofErr hlink ins",
);

export function selectDialect(rootName: string): Dialect {
  if (rootName === "wordDocument") return getWord2003Role;
  if (rootName === "FictionBook") return getFictionBookRole;
  return DOCBOOK_ROOTS.has(rootName) ? getDocBookRole : getGenericRole;
}
