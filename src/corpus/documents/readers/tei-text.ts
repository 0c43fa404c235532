// Passes TEI's elements to a collector, and keeps words whole across line breaks, tokens and deleted spans.
import { InputError } from "../../../utils/errors.ts";
import type { ReadSettings } from "../../options.ts";
import type { Attributes } from "./parse-xml.ts";
import { type ElementRole, parseNameSet, type TextCollector } from "./text-collector.ts";

/** TEI's names, which many other vocabularies also use. */
export const EDITORIAL_NAMES = `teiHeader front back note speaker stage castList fw figDesc del gap index interpGrp
  spanGrp standOff facsimile sourceDoc witDetail wit rt formula binaryObject script style`;
const DROPPED_ELEMENTS = parseNameSet(`${EDITORIAL_NAMES} desc metamark span interp certainty precision respons bibl
  biblStruct biblFull listBibl listApp listWit listPerson listPlace listOrg msDesc fs fLib fvLib notatedMusic math svg`);
const BLOCK_ELEMENTS = parseNameSet(`text body group floatingText front back div div0 div1 div2 div3 div4 div5 div6 div7
  p ab l lg head sp speaker stage u s w list item label table row cell figure opener closer salute signed dateline byline
  trailer epigraph argument postscript address addrLine titlePart line lb pb cb gb br gap space cit bibl`);
/** These are inline, but one that directly follows another starts a new word. */
const PHRASE_ELEMENTS = parseNameSet("q said quote forename surname roleName addName nameLink genName persName");
const LINE_BREAK_ELEMENTS = parseNameSet("lb pb cb gb");
/** The divisions of an EpiDoc file that follow the edition, and are the editor's. */
const EDITORIAL_DIVISIONS = parseNameSet("translation commentary apparatus bibliography");

interface OpenElement {
  name: string;
  attributes: Attributes;
}

export class TeiText {
  readonly #collector: TextCollector;
  readonly #choice: ReadSettings["choice"];
  readonly #openElements: OpenElement[] = [];
  /** The identifiers of the elements at which the open `delSpan`s end. */
  readonly #deletionEnds = new Set<string | undefined>();
  #hasEdition = false;
  /** The number of open `w` elements. */
  #tokenDepth = 0;
  #tokenState: "empty" | "text" | "lineBreak" = "empty";
  /** The last token was an initial or medial part of a word. */
  #isWordIncomplete = false;
  /** No text has followed the end of one of the `PHRASE_ELEMENTS`. */
  #isAfterPhrase = false;

  constructor(collector: TextCollector, choice: ReadSettings["choice"]) {
    this.#collector = collector;
    this.#choice = choice;
  }

  openElement(name: string, attributes: Attributes, isRejected: boolean): void {
    const role = isRejected ? { isDropped: true, isBoundary: false } : this.#getRole(name, attributes);
    const { break: breakType, join, type } = attributes;
    const isLineBreak = LINE_BREAK_ELEMENTS.has(name) || (name === "milestone" && attributes.unit === "line");
    if (breakType === "no" || (isLineBreak && (type === "worddiv" || type === "inWord")))
      this.#collector.joinWords(true);
    else if (breakType === "yes") role.isBoundary = true;
    else if (isLineBreak && this.#tokenDepth > 0) {
      role.isBoundary = false;
      if (this.#tokenState === "text") this.#tokenState = "lineBreak";
    } else if (isLineBreak) this.#collector.breakLine();
    else if (this.#isAfterPhrase && PHRASE_ELEMENTS.has(name)) this.addText(" ");
    if (join === "left" || join === "both") this.#collector.joinWords();

    if (name === "w") this.#openToken(attributes);
    else if (name === "gap") this.#isWordIncomplete = false;
    else if (name === "delSpan" && this.#collector.isCollecting) {
      const target = attributes.spanTo ?? attributes.to;
      if (target) this.#deletionEnds.add(target.replace(/^#/, ""));
    }
    this.#openElements.push({ name, attributes });
    this.#collector.openElement(name, role);
  }

  addText(text: string): void {
    this.#isAfterPhrase = false;
    if (this.#deletionEnds.size > 0) return;
    if (this.#tokenDepth > 0 && this.#collector.isCollecting) {
      // Within a token, a line break and its indentation are only layout.
      if (text.trim() === "" && text.includes("\n")) return;
      if (this.#tokenState === "lineBreak") this.#collector.joinWords(true);
      this.#tokenState = "text";
    }
    this.#collector.addText(text);
  }

  closeElement(): void {
    const { name, attributes } = this.#openElements.pop()!;
    // Editions of lyric verse divide words between two lines.
    if (name === "l") this.#collector.breakLine();
    this.#collector.closeElement();
    if (attributes.join === "right" || attributes.join === "both") this.#collector.joinWords();
    if (name === "w") this.#tokenDepth--;
    this.#isAfterPhrase ||= PHRASE_ELEMENTS.has(name);
    if (this.#deletionEnds.size > 0) this.#deletionEnds.delete(attributes["xml:id"] ?? attributes.id);
  }

  /** Throws if a `delSpan` would delete the rest of the text. */
  finishText(): void {
    this.#hasEdition = false;
    for (const id of this.#deletionEnds)
      throw new InputError(`a delSpan ends at "${id}", but no later element has that xml:id`);
  }

  #openToken({ part, prev, next }: Attributes): void {
    this.#tokenDepth++;
    if (!this.#collector.isCollecting) return;
    if (this.#isWordIncomplete && (part === "M" || part === "F" || prev)) this.#collector.joinWords(true);
    this.#isWordIncomplete = part === "I" || part === "M" || next !== undefined;
    this.#tokenState = "empty";
  }

  #getRole(name: string, attributes: Attributes): ElementRole {
    return {
      isDropped: DROPPED_ELEMENTS.has(name) || this.#isExcluded(name, attributes),
      isBoundary: BLOCK_ELEMENTS.has(name),
    };
  }

  #isExcluded(name: string, { type = "" }: Attributes): boolean {
    const isEdited = this.#choice === "edited";
    switch (name) {
      case "div":
        this.#hasEdition ||= type === "edition";
        return type === "apparatus" || (this.#hasEdition && EDITORIAL_DIVISIONS.has(type));
      case "ex":
        return !isEdited;
      case "surplus":
        return isEdited;
      case "am":
        // An abbreviation that has no expansion keeps its marker.
        return isEdited && (this.#openElements.at(-1)?.name !== "abbr" || this.#openElements.at(-2)?.name === "expan");
      default:
        return false;
    }
  }
}
