import { deepStrictEqual } from "node:assert";
import * as fc from "fast-check";
import { count } from "../../../src/api/index.ts";
import { Engine } from "../../../src/engine/engine.ts";
import { Job } from "../../../src/engine/job.ts";
import { withWorkspace } from "../../../src/engine/workspace.ts";
import { copyOutRows, loadFrequencies } from "../../../src/features/frequencies.ts";
import { tableOptions } from "../../../src/features/options.ts";
import { createStringDecoder } from "../../../src/features/string-table.ts";
import { tokenizeCorpus } from "../../../src/features/tables/tokens.ts";
import { resolveOptions } from "../../../src/options/options.ts";
import { simplifyCountResult } from "../../reference/features.js";

export const MAX_MFW = 2 ** 31 - 1;

export const engine = new Engine({ threads: 1, useCallingThread: true });
export const job = new Job(engine);

/** They send even the smallest job to their workers, which start on first use and do not keep the process alive. */
const parallelEngines = [1, 2, 5].map((threads) => new Engine({ threads, inlineBelowMs: 0 }));

/** Returns the results of `callback` on engines of 1, 2 and 5 threads. */
export const runOnEachEngine = (callback) =>
  Array.fromAsync(parallelEngines, (parallelEngine) => callback(parallelEngine));

export const createSettings = (options = {}) => resolveOptions(tableOptions, options);

export const nameTexts = (texts) => texts.map((text, index) => ({ name: `t${String(index).padStart(3, "0")}`, text }));

export async function listTokens(text, options) {
  const stream = await tokenizeCorpus(nameTexts([text]), createSettings(options), job);
  return Array.from(stream.tokens, createStringDecoder(stream.vocabulary));
}

/** Node's comparison is much faster than `toEqual` on large arrays. */
export function expectTable(countResult, expectedTable) {
  deepStrictEqual(simplifyCountResult(countResult), expectedTable);
}

/** Returns each text's name and nonzero counts. */
export async function countWordsByText(corpus) {
  const { texts, features, counts } = await count(corpus, { label: "name", mfw: MAX_MFW, engine });
  return texts.map(({ name }, row) => {
    const entries = features.map((word, column) => [word, counts[row][column]]);
    return { name, wordCounts: Object.fromEntries(entries.filter(([, wordCount]) => wordCount > 0)) };
  });
}

/** @param {import("../../../src/features/types.ts").Selection} selection */
export function loadDenseFrequencies(selection) {
  const { starts, columns, values, width } = withWorkspace((workspace) =>
    copyOutRows(workspace, loadFrequencies(workspace, selection), selection.textCount, selection.widths.at(-1)),
  );
  return Array.from({ length: selection.textCount }, (_, row) => {
    const frequencies = Array(width).fill(0);
    for (let cell = starts[row]; cell < starts[row + 1]; cell++) frequencies[columns[cell]] = values[cell];
    return frequencies;
  });
}

/** Strings for every tokenization rule. All are in Unicode versions that any Node's regular expressions know. */
const FRAGMENTS = [
  ..."a b e s I The the Z é É ß ẞ ñ ǅ İ Σ ς Ω ΟΔΟΣ ж Ж слово Ⱥ 𐐀 א ب क ् ि 한 ᄒ ᅡ ᆫ".split(" "),
  ..."ﬁ ﬃ ﬅ ſ ’ ʼ ' - ‐ -- , . ! « — _ < = $ 0 42 ٣ ² 😀 漢 字 𠀀 〇 あ カ ー が 、 \uf900 \u2126 \u037e".split(" "),
  ...'" ` “ ‹ – … * ( ) ¿ ״ ׳ v J ǰ й ـ ﻻ ﷺ ﬁ'.split(" "),
  ..."ภาษา ไทย ั ລາວ ខ្មែរ မြန်မာ \u0301 \u0307 \u0323 \u0338 \u3099 \ufe00 \u200c \u200d \u00ad \u2060 \ufeff".split(" "),
  ..."  \n\t\r\u00a0\u3000\u2003\u0085".split(""),
];

export const arbitraryText = fc
  .array(
    fc.oneof(
      { weight: 30, arbitrary: fc.constantFrom(...FRAGMENTS) },
      { weight: 8, arbitrary: fc.constant(" ") },
      {
        weight: 2,
        arbitrary: fc
          .tuple(fc.constantFrom("a", "Ab", "ж", "漢", "e\u0301"), fc.integer({ min: 5, max: 70 }))
          .map(([fragment, repeatCount]) => fragment.repeat(repeatCount)),
      },
      {
        weight: 1,
        arbitrary: fc.integer({ min: 0x20, max: 0x52f }).map((codePoint) => String.fromCodePoint(codePoint)),
      },
    ),
    { maxLength: 150, size: "max" },
  )
  .map((fragments) => `word ${fragments.join("")}`);

export const arbitraryTokenOptions = fc.record({
  keepCase: fc.boolean(),
  tokenizer: fc.constantFrom("unicode", "unicode", "unicode", "legacy", "whitespace"),
  normalize: fc.constantFrom(undefined, undefined, ["latin", "turkish"], ["marks", "latin"]),
  keep: fc
    .subarray(["apostrophes", "hyphens", "digits", "punctuation", "typography"])
    .map((keep) => (keep.length > 0 ? keep : undefined)),
});
