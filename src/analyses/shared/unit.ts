import { formatFeatures } from "../../features/blocks.ts";
import type { TokenStream } from "../../features/tables/tokens.ts";

/** Returns the noun for one token of a stream, for messages. */
export function getTokenNoun({ spec }: Pick<TokenStream, "spec">): string {
  return formatFeatures([spec]) === "words" ? "word" : "n-gram";
}
