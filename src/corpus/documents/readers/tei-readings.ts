// Selects one reading from TEI's critical apparatus and transcription markup (TEI P5, chapters 3.5, 12 and 13).
import type { ReadSettings } from "../../options.ts";
import type { Attributes } from "./parse-xml.ts";
import { parseNameSet } from "./text-collector.ts";

export interface XmlElement {
  name: string;
  attributes: Attributes;
  children: (XmlElement | string)[];
  /** It is a reading other than the selected one. */
  isRejected?: boolean;
}

type Choice = ReadSettings["choice"];

/** The elements whose reading depends on their content, and that are therefore parsed into a tree. */
export const VARIANT_ELEMENTS = parseNameSet("choice app subst mod restore del sic corr orig reg abbr expan");

const EXCLUDED_READINGS = { edited: parseNameSet("sic orig abbr am"), original: parseNameSet("corr reg expan ex") };
/** In TEI P4 the other reading is an attribute: `<sic corr="the">teh</sic>`. */
const READING_ATTRIBUTES: Record<Choice, string[]> = {
  edited: ["corr", "reg", "expan"],
  original: ["sic", "orig", "abbr"],
};

export function getChildElements({ children }: XmlElement, name?: string): XmlElement[] {
  return children.filter(
    (child): child is XmlElement => typeof child !== "string" && child.name === (name ?? child.name),
  );
}

/** Rejects all `readings` but `selectedReading`, and removes the whitespace between them, which is only layout. */
function keepReading(element: XmlElement, readings: XmlElement[], selectedReading: XmlElement | undefined): void {
  for (const reading of readings) reading.isRejected = reading !== selectedReading;
  element.children = getChildElements(element);
}

function flattenReadingGroups(element: XmlElement): XmlElement[] {
  return getChildElements(element).flatMap((child) => (child.name === "rdgGrp" ? flattenReadingGroups(child) : child));
}

/** Cancels the outermost deletions in `element`, and the additions that replaced them. */
function restoreDeletions(element: XmlElement): void {
  for (const child of getChildElements(element)) {
    if (child.name === "del") child.name = "seg";
    else if (child.name === "add" && element.name === "subst") child.isRejected = true;
    else if (child.name !== "restore") restoreDeletions(child);
  }
}

/**
 * Updates `element`, whose descendants have been processed already. Without `isParallelSegmentation`, the lemma of an
 * apparatus entry also stands in the running text.
 */
export function selectReading(element: XmlElement, choice: Choice, isParallelSegmentation: boolean): void {
  const { name, attributes, children } = element;
  if (name === "choice") {
    const readings = getChildElements(element).filter((child) => child.name !== "note");
    keepReading(element, readings, readings.find((child) => !EXCLUDED_READINGS[choice].has(child.name)) ?? readings[0]);
  } else if (name === "app") {
    element.children = flattenReadingGroups(element);
    const [lemmas, variants] = [getChildElements(element, "lem"), getChildElements(element, "rdg")];
    const isLinked = attributes.from !== undefined || (attributes.loc !== undefined && lemmas.length === 0);
    const readings = [...lemmas, ...variants];
    keepReading(element, readings, isParallelSegmentation && !isLinked ? readings[0] : undefined);
  } else if (name === "subst" || (name === "mod" && attributes.type === "subst"))
    element.children = children.filter((child) => typeof child !== "string" || child.trim());
  else if (name === "restore") restoreDeletions(element);
  else if (name === "del" && getChildElements(element, "restore").length > 0) {
    element.name = "seg";
    element.children = children.map((child) =>
      typeof child !== "string" && child.name === "restore" ? child : { name, attributes: {}, children: [child] },
    );
  } else if (EXCLUDED_READINGS[choice].has(name)) {
    const reading = READING_ATTRIBUTES[choice].map((key) => attributes[key]).find((value) => value !== undefined);
    if (reading !== undefined) element.children = [reading];
  }
}
