// The symbols that are read from the text of a slice rather than from its tokens: characters and word shapes.
import type { Handle, Pointer } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { isStyloTokenizer } from "../options.ts";
import type { Tokenization } from "../types.ts";
import { copyInWordList } from "../word-lists.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** A range of the latest slice: its tokens from `startToken` up to `endToken`, and their text. */
export interface Span {
  startToken: number;
  endToken: number;
  textStart: Pointer<"u8">;
  textEnd: Pointer<"u8">;
  /** Whether it continues the row of the previous span. */
  isContinuation: boolean;
}

/** Truncates its list of symbols to `keptCount`, appends those of `span`, and returns the list. */
export type SymbolReader = (span: Span, keptCount: number) => Handle<"List", "u32">;

export function createShapeReader({ kernels }: Workspace, lexicon: Handle<"Lexicon">): SymbolReader {
  const reader = kernels.createShapeReader(lexicon);
  return (span, keptCount) => kernels.readShapes(reader, keptCount, span.textStart, span.textEnd, span.isContinuation);
}

export function createCharacterReader(
  workspace: Workspace,
  lexicon: Handle<"Lexicon">,
  { splitter, passage }: Tokenizer,
  settings: Omit<Tokenization, "features" | "segment">,
): SymbolReader {
  const { kernels } = workspace;
  const { stopwords, replace } = settings;
  const reader = kernels.createCharacterReader(lexicon, splitter);
  if (!stopwords && !replace && !isStyloTokenizer(settings)) {
    return (span, keptCount) =>
      kernels.readCharacters(reader, keptCount, span.textStart, span.textEnd, span.isContinuation);
  }
  const composer = kernels.createTextComposer(passage, copyInWordList(workspace, stopwords ?? [], splitter));
  return ({ startToken, endToken, textEnd, isContinuation }, keptCount) => {
    const text = kernels.composeText(composer, startToken, endToken, textEnd, isContinuation);
    const start = kernels.getListItems(text);
    const end = offsetPointer(Uint8Array, start, kernels.getListLength(text));
    return kernels.readCharacters(reader, keptCount, start, end, isContinuation);
  };
}
