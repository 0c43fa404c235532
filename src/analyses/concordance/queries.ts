// A query is either a feature as a result names it, or text as a person types it.
import { encodeUtf8 } from "#platform";
import { withWorkspace } from "../../engine/workspace.ts";
import { isWordBased, parseFeatures } from "../../features/blocks.ts";
import { copyOutList } from "../../features/shared-arrays.ts";
import { copyOutStrings, createStringDecoder } from "../../features/string-table.ts";
import type { BlockSpec } from "../../features/types.ts";
import { withOptionPrefix } from "../../options/options.ts";
import { UsageError } from "../../utils/errors.ts";
import { VISIBLE_SPACE } from "../../utils/format.ts";
import { SymbolScanner, type SymbolSettings } from "./symbols.ts";

/** As in the header of a table with several blocks: `chars:3=the`. */
const BLOCK_PREFIX_PATTERN = /^((?:words|chars):\d+|collocations(?::\d+)?|surface)=(?=.)/s;

/** A sequence of tokens or of characters. */
export type Pattern = string[];

/** Returns the queries without their prefixes, and the blocks of `features` with any that a prefix adds. */
export function parseQueries(
  queries: readonly string[],
  features: string,
): { texts: string[]; specs: BlockSpec[]; hasCharacterSymbols: boolean } {
  const specs = parseFeatures(features);
  const defaultSpec = specs.find(isWordBased) ?? specs[0];
  const querySpecs = queries.map((query) => {
    const blockName = BLOCK_PREFIX_PATTERN.exec(query)?.[1];
    return blockName ? withOptionPrefix("query", () => parseFeatures(blockName)[0]) : defaultSpec;
  });
  const unsupportedSpec = querySpecs.find(({ kind }) => !["words", "collocations", "chars"].includes(kind));
  if (unsupportedSpec)
    throw new UsageError(`\`query\` must be words or characters, but is a feature of ${unsupportedSpec.name}.`);
  if (new Set(querySpecs.map(isWordBased)).size > 1) {
    throw new UsageError("`query` has both words and character n-grams. Search for them in separate runs.", {
      code: "CONFLICTING_OPTIONS",
    });
  }
  return {
    texts: queries.map((query) => query.replace(BLOCK_PREFIX_PATTERN, "")),
    specs: [...specs, ...querySpecs],
    hasCharacterSymbols: querySpecs[0].kind === "chars",
  };
}

function scanSymbols(text: string, settings: SymbolSettings): Pattern {
  return withWorkspace((workspace) => {
    const ids: number[] = [];
    const bytes = encodeUtf8(text);
    const scanner = new SymbolScanner(workspace, { ...settings, corpusBytes: bytes.length }, (symbols) => {
      for (const id of copyOutList(workspace, Uint32Array, symbols)) ids.push(id);
    });
    const buffer = scanner.tokenizer.getBuffer(bytes.length);
    buffer.set(bytes);
    scanner.tokenizer.addChunk(buffer);
    scanner.finishText();
    return ids.map(
      createStringDecoder(copyOutStrings(workspace, workspace.kernels.getLexiconStrings(scanner.lexicon))),
    );
  });
}

/**
 * Returns the readings of a query, of which the first that occurs in the corpus applies. The literal ones come first,
 * because tokenizing a feature need not give that feature: it may be from a tagged corpus.
 */
export function listPatterns(text: string, settings: SymbolSettings): { patterns: Pattern[]; typedPattern: Pattern } {
  const typedText = text.replaceAll(VISIBLE_SPACE, " ");
  // Folding would remove the spaces at the ends of a character n-gram.
  const patterns = settings.hasCharacterSymbols
    ? [Array.from(text), scanSymbols(typedText, { ...settings, foldsTypography: false })]
    : [text.split(" "), [text], scanSymbols(typedText, settings)];
  const patternsByKey = new Map(patterns.map((pattern) => [JSON.stringify(pattern), pattern]));
  return { patterns: [...patternsByKey.values()].filter(({ length }) => length > 0), typedPattern: patterns.at(-1)! };
}
