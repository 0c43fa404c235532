import { decodeUtf8 } from "#platform";
import { readSource } from "../../corpus/documents/read.ts";
import type { ReadSettings } from "../../corpus/options.ts";
import type { DocumentInfo } from "../../corpus/types.ts";
import { defineTask } from "../../engine/task.ts";
import { type SourceBatch, unpackSources } from "../../features/counting/source-batches.ts";
import { copyInStrings, createStringTable } from "../../features/string-table.ts";
import { LimitError } from "../../utils/errors.ts";
import { formatInteger } from "../../utils/format.ts";
import type { Pattern } from "./queries.ts";
import { SymbolScanner, type SymbolSettings } from "./symbols.ts";

const MAX_OCCURRENCE_COUNT = 2_000_000;
/** The lines of a text must fit in one string. */
const MAX_CONTEXT_CHARACTER_COUNT = 200_000_000;

export interface SearchInput {
  batches: SourceBatch[];
  readSettings: ReadSettings;
  symbolSettings: SymbolSettings;
  patterns: Pattern[];
  contextLength: number;
}

export interface SearchedDocument {
  sourceIndex: number;
  info: DocumentInfo;
  tokenCount: number;
  symbolCount: number;
  /** As the kernels `getConcordanceHits` and `getConcordanceLines` return them. */
  hits: Uint32Array;
  lines: string;
}

export function assertOccurrenceCountWithinLimit(occurrenceCount: number, contextLength: number): void {
  const maxCount = Math.min(MAX_OCCURRENCE_COUNT, Math.floor(MAX_CONTEXT_CHARACTER_COUNT / (2 * contextLength)));
  if (occurrenceCount <= maxCount) return;
  throw new LimitError(
    `\`query\` has more than ${formatInteger(maxCount)} occurrences, the limit for a \`context\` of ${contextLength}. Search for a longer phrase, or in fewer texts.`,
  );
}

/** The items are the `batches`. */
export default defineTask("concordance/search", async (input: SearchInput, { workspace, items }) => {
  const { batches, readSettings, symbolSettings, patterns, contextLength } = input;
  const { kernels } = workspace;
  const documents: SearchedDocument[] = [];
  let earlierHitCount = 0;
  const scanner: SymbolScanner = new SymbolScanner(workspace, symbolSettings, (symbols) => {
    if (symbolSettings.hasCharacterSymbols) kernels.searchCharacters(concordancer, scanner.lexicon, symbols);
    else kernels.searchWords(concordancer, scanner.tokenizer.passage);
    const hitCount = kernels.getListLength(kernels.getConcordanceHits(concordancer)) / 2;
    assertOccurrenceCountWithinLimit(earlierHitCount + hitCount, contextLength);
  });
  const patternSymbols = workspace.allocate(Uint32Array, patterns.flat().length);
  kernels.internStrings(scanner.lexicon, copyInStrings(workspace, createStringTable(patterns.flat())), patternSymbols);
  let patternEnd = 0;
  const patternBounds = workspace.copyIn(Uint32Array.from([[], ...patterns], ({ length }) => (patternEnd += length)));
  const concordancer = kernels.createConcordancer(patternSymbols, patternBounds, patterns.length, contextLength);

  for await (const item of items) {
    for (const [index, source] of unpackSources(batches[item]).entries()) {
      for await (const document of readSource(source, readSettings, scanner.tokenizer.getBuffer)) {
        if ("tokens" in document) scanner.tokenizer.addTokens(document.tokens);
        else for await (const chunk of document.chunks) scanner.tokenizer.addChunk(chunk);
        const tokenCount = scanner.finishText();
        const symbolCount = kernels.finishConcordanceText(concordancer);
        const [hits, lines] = [kernels.getConcordanceHits(concordancer), kernels.getConcordanceLines(concordancer)];
        documents.push({
          sourceIndex: batches[item].sourceIndices[index],
          info: document.info,
          tokenCount,
          symbolCount,
          hits: workspace.copyOut(Uint32Array, kernels.getListItems(hits), kernels.getListLength(hits)),
          lines: decodeUtf8(workspace.view(Uint8Array, kernels.getListItems(lines), kernels.getListLength(lines))),
        });
        earlierHitCount += documents.at(-1)!.hits.length / 2;
        kernels.clearConcordance(concordancer);
      }
    }
  }
  return documents;
});
