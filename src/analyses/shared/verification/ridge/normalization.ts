// A text from which punctuation or case was removed is unlike every intact text, so it is compared without them.
import { createStringDecoder, createStringTable } from "../../../../features/string-table.ts";
import type { TokenStream } from "../../../../features/tables/tokens.ts";
import { sampleEvenly } from "../../../../utils/lists.ts";
import type { Span } from "../core/reference-set.ts";
import type { IgnoredProperty } from "../core/types.ts";
import { decodeStrings, isPunctuation, type TokenSource } from "./symbols.ts";

/** A shorter text may lack either by chance, or as a matter of style. */
const MIN_TOKEN_COUNT = 300;
const MAX_INSPECTED_TOKENS = 2000;
const MAX_INSPECTED_TEXTS = 25;
const REMOVED_TOKEN = -1;

const TOKEN_TESTS: Record<IgnoredProperty, (token: string) => boolean> = {
  punctuation: isPunctuation,
  case: (token) => token !== token.toLowerCase(),
};

/** Returns a function that lists the properties that a text has and most of `referenceTexts` lack, or the reverse. */
export function createMismatchFinder(
  { tokens, vocabulary }: TokenStream,
  referenceTexts: Span[],
): (text: Span) => IgnoredProperty[] {
  const decodeToken = createStringDecoder(vocabulary);
  const hasProperty = ({ start, end }: Span, property: IgnoredProperty): boolean =>
    tokens
      .subarray(start, Math.min(end, start + MAX_INSPECTED_TOKENS))
      .some((token) => TOKEN_TESTS[property](decodeToken(token)));
  const isLacking = (text: Span, property: IgnoredProperty): boolean =>
    text.end - text.start >= MIN_TOKEN_COUNT && !hasProperty(text, property);
  const sample = sampleEvenly(referenceTexts, MAX_INSPECTED_TEXTS);
  const properties = Object.keys(TOKEN_TESTS) as IgnoredProperty[];
  const mismatchTests = properties.map((property) =>
    2 * sample.filter((text) => isLacking(text, property)).length > sample.length ? hasProperty : isLacking,
  );
  return (text) => properties.filter((property, index) => mismatchTests[index](text, property));
}

export function buildTokenSource({ tokens, vocabulary }: TokenStream, ignored: IgnoredProperty[]): TokenSource {
  if (ignored.length === 0) return { tokens, vocabulary, tokenMap: undefined };
  const ids = new Map<string, number>();
  const tokenMap = Uint32Array.from(decodeStrings(vocabulary), (token) => {
    if (ignored.includes("punctuation") && isPunctuation(token)) return REMOVED_TOKEN;
    return ids.getOrInsert(ignored.includes("case") ? token.toLowerCase() : token, ids.size);
  });
  return { tokens, vocabulary: createStringTable([...ids.keys()]), tokenMap };
}
