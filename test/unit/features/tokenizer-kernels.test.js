import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { count } from "../../../src/api/index.ts";
import { buildExpectedTable, tokenizeText } from "../../reference/features.js";
import { createTempDirectory } from "../../support/run.js";
import { createRandom } from "../../support/synthetic.js";
import { arbitraryText, arbitraryTokenOptions, expectTable, listTokens, MAX_MFW, runOnEachEngine } from "./support.js";

describe("tokenization", () => {
  it.each([
    ["The THE the", {}, "the the the"],
    ["The THE the", { keepCase: true }, "The THE the"],
    ["don’t well-known B2B", {}, "don t well known b b"],
    ["don’t 'tis dogs' a''b", { keep: "apostrophes" }, "don't tis dogs a b"],
    ["well-known so--so -a- b", { keep: "hyphens" }, "well-known so so a b"],
    ["B2B 1984 3.5", { keep: "digits" }, "b2b 1984 3 5"],
    ["«Oh!», he... $", { keep: "punctuation" }, '" oh ! , " he …'],
    ["«Oh!», he... $", { keep: "punctuation,typography" }, "« oh ! » , he . . ."],
    ["cafe\u0301 café ﬁne Waſſer hy\u00adphen", {}, "café café fine wasser hyphen"],
    ["ΟΔΟΣ İz", {}, "οδος iz"],
    ["می\u200cخواهم a\u200c b", {}, "می\u200cخواهم a b"],
    ["我爱abcカー", {}, "我 爱 abc カ ー"],
    ["ฉันรักภาษาไทย", {}, "ฉัน รัก ภาษา ไทย"],
  ])("splits %j with %j", async (text, options, expected) => {
    expect((await listTokens(text, options)).join(" ")).toBe(expected);
  });

  it("agrees with a regular expression on random Unicode, the first time and from the cache", async () => {
    const property = fc.property(arbitraryText, arbitraryTokenOptions, async (text, options) => {
      // The caches are queried once per 4,096 bytes, and a run may reach the long-run cache only on its second occurrence.
      const repeatedText = [text, text, text].join(" ".repeat(4096));
      const expectedTokens = tokenizeText(`${text} ${text} ${text}`, options);
      expect((await listTokens(repeatedText, options)).join("\n")).toBe(expectedTokens.join("\n"));
    });
    await fc.assert(property, { numRuns: 600 });
  });

  it.runIf(process.versions.unicode === "17.0")("classifies, composes and lowercases every code point", async () => {
    const codePoints = Array.from({ length: 0x323b0 }, (_, codePoint) => codePoint).filter(
      (codePoint) => codePoint >= 0x20 && codePoint >> 11 !== 0x1b,
    );
    const text = codePoints.map((codePoint) => `a${String.fromCodePoint(codePoint)}b`).join(" ");
    const options = { keep: ["digits", "punctuation"] };
    expect((await listTokens(text, options)).join(" ")).toBe(tokenizeText(text, options).join(" "));
  });

  it("keeps words of every length intact and distinct, at any offset", async () => {
    const lengths = [...Array.from({ length: 130 }, (_, index) => index + 1), 4095, 4096, 4097, 70_000, 1_200_000];
    const words = lengths.flatMap((length) => ["a".repeat(length), `${"a".repeat(length - 1)}b`, "ж".repeat(length)]);
    expect(await listTokens([...words, ...words].join(" "))).toEqual([...words, ...words]);
  });

  it("distinguishes many words that differ in one letter, while they evict each other from the caches", async () => {
    const random = createRandom(3);
    const drawInteger = (limit) => Math.floor(random() * limit);
    const words = Array.from({ length: 40_000 }, () => {
      const letters = Array.from({ length: 1 + drawInteger(random() < 0.7 ? 13 : 50) }, () => "a");
      letters[drawInteger(letters.length)] = String.fromCharCode(97 + drawInteger(26));
      return letters.join("");
    });
    const shortestWords = Array.from({ length: 5000 }, (_, index) => "xyz"[index % 3]);
    expect((await listTokens([...words, ...shortestWords].join(" "))).join()).toBe([...words, ...shortestWords].join());
  });

  it("splits a Thai run that is longer than the segmenter's window", async () => {
    expect((await listTokens("ฉันรักภาษาไทย".repeat(1000))).join(" ")).toBe("ฉัน รัก ภาษา ไทย ".repeat(1000).trim());
  });

  it("counts pretokenized input unchanged", async () => {
    const tokens = ["New York", "New York", "ﬁ", "𐐀!", "", "A", "a"];
    expectTable(await count([{ name: "a", tokens }]), buildExpectedTable([tokens]));
  });

  it("loses no word at the boundaries of a large file's chunks, or of the byte ranges of its threads", async () => {
    const random = createRandom(7);
    const words = ["é", "Слово", "x", "naïveté", "漢字", "a".repeat(47), "it’s"];
    const block = Array.from({ length: 9001 }, () => words[Math.floor(random() * words.length)]).join(" ");
    const repeatCount = 90;
    const directory = createTempDirectory({
      "a.txt": "one two",
      "b.txt": `${block}\n`.repeat(repeatCount),
      "c.txt": "x",
    });
    const expected = buildExpectedTable([["one", "two"], tokenizeText(block), ["x"]]);
    expected.tokens[1] *= repeatCount;
    expected.counts[1] = expected.counts[1].map((blockCount) => blockCount * repeatCount);
    for (const result of await runOnEachEngine((engine) => count(directory, { engine, mfw: MAX_MFW }))) {
      expectTable(result, expected);
    }
  });
});
