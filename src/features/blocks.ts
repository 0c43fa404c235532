// The syntax of the `features` option: `words+chars:4@5000+surface`.
import { SurfaceMeasure } from "../engine/generated/kernels.ts";
import { UsageError } from "../utils/errors.ts";
import type { BlockSpec, SymbolKind } from "./types.ts";

const MAX_NGRAM_LENGTH = 12;
const MAX_BLOCK_SIZE = 2 ** 31 - 1;

/** Schmidt (2008, section 3.3.1) excludes function words from collocations by their length. */
export const DEFAULT_MIN_WORD_LENGTH = 5;

export const WORD_BLOCK: BlockSpec = { name: "words", kind: "words", n: 1 };

/** The column names of the `surface` block, in column order. */
export const SURFACE_FEATURE_NAMES = Object.values({
  [SurfaceMeasure.WordLength]: "word length",
  [SurfaceMeasure.SentenceLength]: "sentence length",
  [SurfaceMeasure.Commas]: "commas",
  [SurfaceMeasure.Semicolons]: "semicolons",
  [SurfaceMeasure.Colons]: "colons",
  [SurfaceMeasure.QuestionMarks]: "question marks",
  [SurfaceMeasure.ExclamationMarks]: "exclamation marks",
  [SurfaceMeasure.Dashes]: "dashes",
  [SurfaceMeasure.Parentheses]: "parentheses",
  [SurfaceMeasure.QuotationMarks]: "quotation marks",
  [SurfaceMeasure.HapaxLegomena]: "words used once",
  [SurfaceMeasure.DisLegomena]: "words used twice",
} satisfies Record<Exclude<SurfaceMeasure, typeof SurfaceMeasure.Length>, string>);

/** `parameter` is the number after the colon. */
function createBlockSpec(kind: string, parameter: number | undefined): BlockSpec | undefined {
  if (kind === "surface" && parameter === undefined) return { name: kind, kind, n: 1 };
  if (kind === "collocations" && parameter !== 0) {
    const minWordLength = parameter ?? DEFAULT_MIN_WORD_LENGTH;
    return {
      name: minWordLength === DEFAULT_MIN_WORD_LENGTH ? kind : `${kind}:${parameter}`,
      kind,
      n: 2,
      minWordLength,
    };
  }
  if (kind === "words" && (parameter ?? 1) === 1) return { ...WORD_BLOCK };
  if ((kind !== "words" && kind !== "chars" && kind !== "shapes") || parameter === undefined) return undefined;
  if (parameter >= 1 && parameter <= MAX_NGRAM_LENGTH) return { name: `${kind}:${parameter}`, kind, n: parameter };
  throw new UsageError(
    `expects n-grams of length 1 to ${MAX_NGRAM_LENGTH}, but got ${kind}:${parameter}. A block's size follows @, as in chars:4@5000.`,
  );
}

function parseBlock(term: string): BlockSpec {
  const [, kind, parameter, size] = /^([a-z]+)(?::(\d{1,9}))?(?:@0*([1-9]\d*))?$/.exec(term.trim()) ?? [];
  const spec = createBlockSpec(kind, parameter === undefined ? undefined : Number(parameter));
  if (spec) return size === undefined ? spec : { ...spec, size: Math.min(Number(size), MAX_BLOCK_SIZE) };
  throw new UsageError(
    `expects words, words:N, chars:N, shapes:N, collocations or surface, joined by + and each with an optional @SIZE, but got "${term}".`,
  );
}

export function parseFeatures(text: string): BlockSpec[] {
  const specs = text.split("+").map(parseBlock);
  const names = specs.map(({ name }) => name);
  const duplicateName = names.find((name, index) => names.indexOf(name) < index);
  if (duplicateName) throw new UsageError(`names ${duplicateName} twice. List each block once.`);
  return specs;
}

export function formatFeatures(specs: readonly BlockSpec[]): string {
  return specs.map(({ name, size }) => (size === undefined ? name : `${name}@${size}`)).join("+");
}

/** Whether a block's features are words, or space-separated sequences of words. */
export function isWordBased({ kind }: Pick<BlockSpec, "kind">): boolean {
  return kind === "words" || kind === "collocations";
}

/** Returns what the n-grams of a block other than `surface` consist of. */
export function getSymbolKind({ kind }: BlockSpec): SymbolKind {
  return kind === "chars" || kind === "shapes" ? kind : "words";
}

/** With several blocks, the name of any feature but a single word starts with its block: `chars:3=the`. */
export function getFeaturePrefix(spec: BlockSpec, blockCount: number): string {
  return blockCount > 1 && spec.name !== WORD_BLOCK.name ? `${spec.name}=` : "";
}

/** Returns the block that the prefix of `feature` indicates. */
export function findBlockName(feature: string, blockNames: readonly string[]): string {
  if (blockNames.length === 1) return blockNames[0];
  return blockNames.find((name) => feature.startsWith(`${name}=`)) ?? WORD_BLOCK.name;
}
