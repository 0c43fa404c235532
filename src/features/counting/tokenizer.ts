import { encodeUtf8Into, getUtf8Length } from "#platform";
import type { BufferProvider } from "../../corpus/types.ts";
import type { Handle, Pointer } from "../../engine/generated/kernels.ts";
import { castPointer, getAddress, offsetPointer } from "../../engine/pointers.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { concatBytes } from "../../utils/typed-arrays.ts";
import type { TokenRules } from "../options.ts";
import { createSplitter } from "../splitter.ts";
import { BrokenWordJoiner } from "./broken-words.ts";

/** Text is tokenized in slices of about this size, whose tokens are counted while they are still in the CPU cache. */
const SLICE_BYTES = 2 ** 16;
const CORPUS_BYTES_PER_CACHE_ENTRY = 64;
const MIN_CACHE_BITS = 8;
const MAX_CACHE_BITS = 17;

interface TokenizerSettings extends TokenRules {
  foldsTypography: boolean;
  corpusBytes: number;
  /** Whether `passage` must have the text of each slice. */
  keepsText: boolean;
  /** Whether each text must be a single slice. */
  needsWholeText?: boolean;
}

type SliceListener = (tokens: Pointer<"u32">, tokenCount: number, isLast: boolean) => void;

/** Converts texts to the ids of one lexicon, and passes them to a listener one slice at a time. */
export class Tokenizer {
  readonly splitter: Handle<"Splitter">;
  /** The text of the latest slice. */
  readonly passage: Handle<"Passage">;
  readonly brokenWordJoiner: BrokenWordJoiner | undefined;
  readonly #workspace: Workspace;
  readonly #scanner: Handle<"Scanner">;
  readonly #typographyFolder: Handle<"TypographyFolder"> | null;
  readonly #keepsText: boolean;
  readonly #onSlice: SliceListener;
  /** With `needsWholeText`, copies of the chunks of the current text. */
  readonly #bufferedChunks: Uint8Array[] | undefined;
  #buffer: Pointer<"u8">;
  #bufferCapacity = 0;
  /** A slice is scanned only when the next one, or the end of the text, shows whether it is the last. */
  #pendingSlice: Pointer<"u8">;
  #pendingLength = 0;

  constructor(workspace: Workspace, settings: TokenizerSettings, onSlice: SliceListener) {
    const { keep = [], corpusBytes, keepsText } = settings;
    const cacheBits = Math.ceil(Math.log2(corpusBytes / CORPUS_BYTES_PER_CACHE_ENTRY));
    this.#workspace = workspace;
    this.#keepsText = keepsText;
    this.#onSlice = onSlice;
    this.#bufferedChunks = settings.needsWholeText ? [] : undefined;
    this.splitter = createSplitter(workspace, settings);
    this.#scanner = workspace.kernels.createScanner(
      this.splitter,
      Math.min(Math.max(cacheBits, MIN_CACHE_BITS), MAX_CACHE_BITS),
    );
    this.#typographyFolder = settings.foldsTypography
      ? workspace.kernels.createTypographyFolder(keep.includes("hyphens"))
      : null;
    if (settings.tokenizer === "unicode") {
      this.brokenWordJoiner = new BrokenWordJoiner(this.getBuffer, (chunk) =>
        workspace.kernels.detectBrokenWords(this.#getChunkPointer(chunk), chunk.length),
      );
    }
    this.passage = workspace.kernels.createPassage(this.#scanner);
    this.#pendingSlice = this.#buffer = workspace.allocate(Uint8Array, 0);
  }

  /** Returns kernel memory, so that files are read without a copy. */
  readonly getBuffer: BufferProvider = (byteLength) => {
    if (byteLength > this.#bufferCapacity) {
      this.#bufferCapacity = 2 * byteLength;
      this.#buffer = this.#workspace.allocate(Uint8Array, this.#bufferCapacity);
    }
    return this.#workspace.view(Uint8Array, this.#buffer, byteLength);
  };

  /** Adds the next chunk of a text, which must be a view of the latest result of `getBuffer`. */
  addChunk(chunk: Uint8Array): void {
    if (chunk.length > 0) this.#scanChunk(this.brokenWordJoiner?.rewriteChunk(chunk) ?? chunk);
  }

  #getChunkPointer({ byteOffset }: Uint8Array): Pointer<"u8"> {
    return offsetPointer(Uint8Array, this.#buffer, byteOffset - getAddress(this.#buffer));
  }

  #scanChunk(bytes: Uint8Array): void {
    const { length } = bytes;
    if (length === 0) return;
    if (this.#bufferedChunks) return void this.#bufferedChunks.push(bytes.slice());
    const { kernels } = this.#workspace;
    const chunk = this.#getChunkPointer(bytes);
    for (let offset = 0; offset < length; offset += this.#pendingLength) {
      this.#scanPendingSlice(false);
      this.#pendingSlice = offsetPointer(Uint8Array, chunk, offset);
      this.#pendingLength = kernels.findSliceLength(this.#pendingSlice, length - offset, SLICE_BYTES);
    }
    // The next chunk will overwrite the buffer.
    this.#pendingSlice = kernels.copyTextSlice(this.#scanner, this.#pendingSlice, this.#pendingLength);
  }

  /** Adds a whole text that is tokenized already. */
  addTokens(tokens: readonly string[]): void {
    const workspace = this.#workspace;
    const text = tokens.join(" ");
    const [lengthBytes, textBytes] = [tokens.length * Uint32Array.BYTES_PER_ELEMENT, getUtf8Length(text)];
    // The buffer has the UTF-16 length of each token, and then the text.
    encodeUtf8Into(text, this.getBuffer(lengthBytes + textBytes).subarray(lengthBytes));
    const lengths = castPointer<"u32">(this.#buffer);
    workspace.view(Uint32Array, lengths, tokens.length).set(tokens.map((token) => token.length));
    const textStart = offsetPointer(Uint8Array, this.#buffer, lengthBytes);
    this.#emitSlice(
      workspace.kernels.loadPretokenizedPassage(this.passage, textStart, textBytes, lengths, tokens.length),
      true,
    );
  }

  finishText(): void {
    const heldChunk = this.brokenWordJoiner?.finishText();
    if (heldChunk) this.#scanChunk(heldChunk);
    if (this.#bufferedChunks) {
      const text = concatBytes(this.#bufferedChunks.splice(0));
      this.getBuffer(text.length).set(text);
      [this.#pendingSlice, this.#pendingLength] = [this.#buffer, text.length];
    }
    this.#scanPendingSlice(true);
    this.#pendingLength = 0;
  }

  #scanPendingSlice(isLast: boolean): void {
    if (this.#pendingLength === 0) return;
    const { kernels } = this.#workspace;
    let [text, byteLength] = [this.#pendingSlice, this.#pendingLength];
    if (this.#typographyFolder !== null) {
      byteLength = kernels.foldTypography(this.#typographyFolder, text, byteLength, isLast);
      text = kernels.getFoldedText(this.#typographyFolder);
    }
    const tokenCount = this.#keepsText
      ? kernels.scanPassage(this.passage, text, byteLength)
      : kernels.scanText(this.#scanner, text, byteLength);
    this.#emitSlice(tokenCount, isLast);
  }

  #emitSlice(tokenCount: number, isLast: boolean): void {
    const { kernels } = this.#workspace;
    this.#onSlice(kernels.getListItems(kernels.getSplitterTokens(this.splitter)), tokenCount, isLast);
  }
}
