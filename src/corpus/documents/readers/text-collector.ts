// Builds running text from the events of an XML or HTML parser.
import { decodeUtf8, encodeUtf8 } from "#platform";
import { Utf8Writer } from "../../decoding/utf8-writer.ts";
import { assertElementDepth } from "../../limits.ts";
import type { ReadSettings } from "../../options.ts";
import { rejoinHyphenatedWords } from "./hyphens.ts";

/** How a markup language treats one element. */
export interface ElementRole {
  /** Its content is not the author's. */
  isDropped: boolean;
  /** Its tags end a word. */
  isBoundary: boolean;
}

/** Text is encoded in batches of about this length, which stay in V8's young generation and need no new pages. */
const BATCH_LENGTH = 2 ** 15;
const HYPHENS = new Set("-‐\u00AD¬⸗");
/** Follows a hyphen at the end of a line. XML does not allow this character. */
const LINE_END_MARK = "\f";

/** Returns the set of the whitespace-separated names in `list`. */
export function parseNameSet(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/));
}

export class TextCollector {
  readonly #selectedNames: Set<string> | undefined;
  readonly #excludedNames: Set<string>;
  readonly #openElements: (ElementRole & { name: string; isSelected: boolean })[];
  #writer: Utf8Writer;
  #pendingTexts: string[] = [];
  #pendingLength = 0;
  #isJoining = false;
  #hasLineEndHyphens = false;

  constructor({ elements, dropElements }: Partial<ReadSettings>, expectedBytes: number) {
    this.#writer = new Utf8Writer(expectedBytes);
    this.#selectedNames = elements && new Set(elements);
    this.#excludedNames = new Set(dropElements);
    this.#openElements = [{ name: "", isBoundary: false, isDropped: false, isSelected: !elements }];
  }

  get isCollecting(): boolean {
    const { isDropped, isSelected } = this.#openElements.at(-1)!;
    return isSelected && !isDropped;
  }

  openElement(name: string, role: ElementRole): void {
    assertElementDepth(this.#openElements.length);
    const parent = this.#openElements.at(-1)!;
    const isNamed = this.#selectedNames?.has(name) ?? false;
    const isDropped = parent.isDropped || this.#excludedNames.has(name) || (role.isDropped && !isNamed);
    // An element in `elements` also ends a word if its surroundings are not selected, or if it is a note within them.
    const isBoundary = !parent.isDropped && (role.isBoundary || (isNamed && (role.isDropped || !parent.isSelected)));
    this.#openElements.push({ name, isBoundary, isDropped, isSelected: parent.isSelected || isNamed });
    if (isBoundary) this.#appendText("\n");
  }

  closeElement(): void {
    if (this.#openElements.pop()!.isBoundary) this.#appendText("\n");
  }

  /** Drops the rest of the innermost open element that has one of `names`, if it is among the last `maxDepth`. */
  dropRestOfElement(names: readonly string[], maxDepth = 8): void {
    const elements = this.#openElements.slice(-maxDepth);
    const index = elements.findLastIndex(({ name }) => names.includes(name));
    if (index >= 0) for (const element of elements.slice(index)) element.isDropped = true;
  }

  addText(text: string): void {
    if (this.isCollecting) this.#appendText(text);
  }

  /** Continues the previous word with the next text, without the whitespace between, or a hyphen if `isLineEnd`. */
  joinWords(isLineEnd = false): void {
    if (!this.isCollecting) return;
    // A mark is whitespace, so it is trimmed too.
    if (this.#isJoining && this.#pendingTexts.at(-1) !== LINE_END_MARK) return;
    const lastText = this.#popLastText();
    this.#pendingTexts.push(isLineEnd && HYPHENS.has(lastText.slice(-1)) ? lastText.slice(0, -1) : lastText);
    this.#isJoining = true;
  }

  /** Ends a printed line. If it ends with a hyphen, `finishText` rejoins the word. */
  breakLine(): void {
    if (!this.isCollecting || this.#isJoining) return;
    const lastText = this.#popLastText();
    this.#isJoining = HYPHENS.has(lastText.slice(-1));
    this.#hasLineEndHyphens ||= this.#isJoining;
    this.#pendingTexts.push(lastText, this.#isJoining ? LINE_END_MARK : "\n");
  }

  /** Returns the text so far as UTF-8, and starts a new text. */
  finishText(): Uint8Array {
    this.#flushBatch();
    const { bytes } = this.#writer;
    const text = this.#hasLineEndHyphens ? encodeUtf8(rejoinHyphenatedWords(decodeUtf8(bytes), LINE_END_MARK)) : bytes;
    // An empty text leaves the buffer for the next.
    if (bytes.length === 0) return new Uint8Array(0);
    this.#writer = new Utf8Writer(0);
    this.#hasLineEndHyphens = false;
    return text;
  }

  /** Removes the last pending text that is not blank, with all after it, and returns it without trailing whitespace. */
  #popLastText(): string {
    let lastText = "";
    while (lastText === "" && this.#pendingTexts.length > 0) lastText = this.#pendingTexts.pop()!.trimEnd();
    return lastText;
  }

  #appendText(text: string): void {
    const newText = this.#isJoining ? text.trimStart() : text;
    if (newText === "") return;
    this.#isJoining = false;
    // `joinWords` may shorten the last text that is not blank, so a batch ends only just before such a text.
    if (this.#pendingLength > BATCH_LENGTH && newText.trim() !== "") this.#flushBatch();
    this.#pendingTexts.push(newText);
    this.#pendingLength += newText.length;
  }

  #flushBatch(): void {
    this.#writer.writeText(this.#pendingTexts.splice(0).join(""));
    this.#pendingLength = 0;
  }
}
