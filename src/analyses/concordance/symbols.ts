// The symbols that a concordance searches: the tokens or characters from which `count` forms its n-grams.
import type { Handle } from "../../engine/generated/kernels.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { createCharacterReader } from "../../features/counting/text-symbols.ts";
import { Tokenizer } from "../../features/counting/tokenizer.ts";
import type { TokenRules } from "../../features/options.ts";

export interface SymbolSettings extends TokenRules {
  hasCharacterSymbols: boolean;
  foldsTypography: boolean;
  corpusBytes: number;
}

/** Pass a text to `tokenizer`, and then call `finishText`. The listener gets the symbols of each slice. */
export class SymbolScanner {
  readonly tokenizer: Tokenizer;
  /** The symbols are ids in this lexicon. */
  readonly lexicon: Handle<"Lexicon">;
  #tokenCount = 0;
  #isContinuation = false;

  constructor(workspace: Workspace, settings: SymbolSettings, onSymbols: (symbols: Handle<"List", "u32">) => void) {
    const { kernels } = workspace;
    this.tokenizer = new Tokenizer(workspace, { ...settings, keepsText: true }, (_, tokenCount) => {
      const { passage, splitter } = this.tokenizer;
      const [textStart, textEnd] = [kernels.findTokenBoundary(passage, 0), kernels.getPassageEnd(passage)];
      const span = { startToken: 0, endToken: tokenCount, textStart, textEnd, isContinuation: this.#isContinuation };
      onSymbols(readCharacters?.(span, 0) ?? kernels.getSplitterTokens(splitter));
      this.#tokenCount += tokenCount;
      this.#isContinuation = true;
    });
    const { hasCharacterSymbols } = settings;
    this.lexicon = hasCharacterSymbols ? kernels.createLexicon() : kernels.getSplitterLexicon(this.tokenizer.splitter);
    const readCharacters = hasCharacterSymbols
      ? createCharacterReader(workspace, this.lexicon, this.tokenizer, settings)
      : null;
  }

  /** Returns the number of tokens in the text. */
  finishText(): number {
    this.tokenizer.finishText();
    const tokenCount = this.#tokenCount;
    [this.#tokenCount, this.#isContinuation] = [0, false];
    return tokenCount;
  }
}
