// The token rules in the kernels' form.
import { type Handle, KeepFlag, NormalizeFlag, TokenizerMode } from "../engine/generated/kernels.ts";
import type { Workspace } from "../engine/workspace.ts";
import type { TokenRules } from "./options.ts";
import { toPaddedPattern } from "./replacements.ts";
import { copyInStrings, createStringTable } from "./string-table.ts";

const MODES: Record<TokenRules["tokenizer"], TokenizerMode> = {
  unicode: TokenizerMode.Unicode,
  legacy: TokenizerMode.Legacy,
  whitespace: TokenizerMode.Whitespace,
  "stylo:English.all": TokenizerMode.StyloCompounds,
  "stylo:English.contr": TokenizerMode.StyloContractions,
  "stylo:English": TokenizerMode.StyloLetters,
  "stylo:Other": TokenizerMode.StyloLetters,
  "stylo:Latin.corr": TokenizerMode.StyloLatin,
  "stylo:CJK": TokenizerMode.StyloCjk,
};

const KEEP_FLAGS = {
  apostrophes: KeepFlag.Apostrophes,
  hyphens: KeepFlag.Hyphens,
  digits: KeepFlag.Digits,
  punctuation: KeepFlag.Punctuation,
  typography: 0,
};

const NORMALIZE_FLAGS = { latin: NormalizeFlag.Latin, marks: NormalizeFlag.Marks, turkish: NormalizeFlag.Turkish };

export function createSplitter(workspace: Workspace, rules: TokenRules): Handle<"Splitter"> {
  const { tokenizer, keepCase, keep = [], normalize = [], replace } = rules;
  const splitter = workspace.kernels.createSplitter(
    MODES[tokenizer],
    keepCase,
    keep.reduce((flags, name) => flags | KEEP_FLAGS[name], 0),
    normalize.reduce((flags, name) => flags | NORMALIZE_FLAGS[name], 0),
  );
  if (replace) {
    workspace.kernels.setReplacements(
      splitter,
      copyInStrings(workspace, createStringTable(replace.map(([pattern]) => toPaddedPattern(pattern)))),
      copyInStrings(workspace, createStringTable(replace.map(([, replacement]) => replacement))),
    );
  }
  return splitter;
}
