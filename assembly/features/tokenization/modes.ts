/** The rules for word boundaries. */
export const enum TokenizerMode {
  Unicode,
  /** The rules of format version 1. */
  Legacy,
  Whitespace,
  /** This mode and those after it are stylo's. */
  StyloLetters,
  StyloLatin,
  StyloCjk,
  StyloContractions,
  StyloCompounds,
}

export function isStyloMode(mode: TokenizerMode): bool {
  return mode >= TokenizerMode.StyloLetters;
}

/** Whether a mode joins English contractions with `^`. */
export function joinsContractions(mode: TokenizerMode): bool {
  return mode >= TokenizerMode.StyloContractions;
}
