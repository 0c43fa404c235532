// The author and the title in the title statement of a TEI header.
import type { Fields } from "../../types.ts";
import { getChildElements, type XmlElement } from "./tei-readings.ts";
import { parseNameSet } from "./text-collector.ts";

const NON_NAME_ELEMENTS = parseNameSet("idno note affiliation email date birth death floruit del");
/** Roles other than authorship, as words or as MARC relator codes. */
const OTHER_ROLE_PATTERN =
  /transl|tradu|[uü]e?bersetz|[eé]dit(?:o|eu|ed)|herausg|illustra|compiler|annotator|commentator|(?:^|[/#:])(?:trl|tr|trans|edt|eds?|hrsg|ill|com|ann)\.?$/i;
const ROLE_PREFIX_PATTERN =
  /^(?:(?:translated|edited|illustrated) by|(?:traduit|édité) par|(?:übersetzt|herausgegeben) von) /i;
/** A role after a name, as library catalogs write it: "Fox, Tom, tr." or "Tom Fox (translator)". */
const ROLE_SUFFIX_PATTERN =
  /(?:, | [([])(?:translator|editor|illustrator|compiler|tr\.|trans\.|ed\.|hrsg\.|übers\.)\W*$/i;
/** The last part of a name, if it is in brackets, follows a comma without being a forename, or is a range of years. */
const NAME_SUFFIX_PATTERN =
  /,? ?(?:\([^()]*\)|\[[^[\]]*\])\.?$|,(?! ?[\p{Lu}\p{Lo}])[^,([]*$| (?:\p{Ll}+\. ?)?\d{3,4}\?? ?[-–—] ?[\d?]*\.?$/u;
const LIFE_DATES_PATTERN = /\d{3}|\d\?? ?[-–—] ?\d|\d.*\b(?:cent|B\.? ?C|A\.? ?D|C\.?E\b|Jh|Chr|siècle)|\b[bd]\. ?\d/;
/** The period that ends a catalog entry, unless it belongs to an initial or an abbreviation. */
const FINAL_PERIOD_PATTERN = /(?<=\p{L}{2})(?<!\b(?:Mrs?|Ms|Dr|St|[JS]r|[JS]un|Sen|Esq|Rev|pseud|al))\.$/u;
const ANONYMOUS_PATTERN =
  /^(?:author|auteur|autore?|verfasser)?(?:an[oó]n(?:[iy]m(?:ous|us|[eo])?|iem)?|unknown|uncertain|unattributed|various|unbekannt(?:er)?|inconnu|desconocido|desconhecido|sconosciuto|ignot(?:o|us)|incertus|onbekend|nieznany|nn|sn|na|none|аноним|неизвест(?:ен|ный)|ανώνυμος|佚名|无名氏|作者不詳|不詳)(?:author|autor|verfasser|автор)?$/u;
/** Longer content is not a name with dates, and is not searched for them. */
const MAX_NAME_LENGTH = 500;

function findElements(parent: XmlElement, path: string): XmlElement[] {
  return path
    .split("/")
    .reduce((elements, name) => elements.flatMap((element) => getChildElements(element, name)), [parent]);
}

/** `separator` is inserted around each part of a name, such as a `forename`. */
function collectText({ children }: XmlElement, separator: string): string {
  const texts = children.map((child) => {
    if (typeof child === "string") return child;
    if (child.isRejected || (separator && NON_NAME_ELEMENTS.has(child.name))) return "";
    const text = collectText(child, separator);
    return /name/i.test(child.name) ? separator + text + separator : text;
  });
  return texts.join("");
}

function getText(element: XmlElement, separator = ""): string {
  return collectText(element, separator).replace(/\s+/g, " ").replaceAll(" ,", ",").trim();
}

/** Only some headers have life dates, so they would split an author in two. */
function removeLifeDates(name: string): string {
  const suffix = NAME_SUFFIX_PATTERN.exec(name)?.[0] ?? "";
  if (LIFE_DATES_PATTERN.test(suffix)) return removeLifeDates(name.slice(0, -suffix.length));
  return name.replace(/[ ,]+\.?$|, author\.?$/, "").replace(FINAL_PERIOD_PATTERN, "");
}

/** Returns `undefined` for an empty element or another role, and "" for an anonymous author. */
function getAuthorName(author: XmlElement): string | undefined {
  // An author may have several names, in different languages. Only the first is used.
  const alternativeNames = new Set(
    getChildElements(author)
      .filter(
        ({ name, attributes }) =>
          /^(persName|orgName|name)$/.test(name) && !/name|first|last/i.test(attributes.type ?? ""),
      )
      .slice(1),
  );
  const children = author.children.filter((child) => !alternativeNames.has(child as XmlElement));
  const text = getText({ ...author, children }, " ") || author.attributes.key;
  const role = author.attributes.role ?? getChildElements(author)[0]?.attributes.role ?? "";
  if (!text || ROLE_PREFIX_PATTERN.test(text) || ROLE_SUFFIX_PATTERN.test(text.slice(-20))) return undefined;
  if (OTHER_ROLE_PATTERN.test(role) && !/\baut/i.test(role)) return undefined;
  const name = text.length > MAX_NAME_LENGTH ? text : removeLifeDates(removeLifeDates(text));
  const letters = name.normalize().replace(/[^\p{L}\d]/gu, "");
  return letters === "" || ANONYMOUS_PATTERN.test(letters.toLowerCase()) ? "" : name;
}

/** The `author` is missing if the header names none, and empty if it says that the author is unknown. */
export function getHeaderFields(header: XmlElement): Fields {
  const names = findElements(header, "fileDesc/titleStmt/author").flatMap((author) => getAuthorName(author) ?? []);
  const title = findElements(header, "fileDesc/titleStmt/title")
    .map((element) => getText(element))
    .find(Boolean);
  return {
    ...(names.length > 0 && { author: [...new Set(names)].filter(Boolean).join("; ") }),
    ...(title && { title }),
  };
}
