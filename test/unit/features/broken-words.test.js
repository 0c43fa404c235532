import { it } from "vitest";
import { count } from "../../../src/api/index.ts";
import { createTempDirectory } from "../../support/run.js";
import { engine, expectTable, runOnEachEngine } from "./support.js";

const createExpectedTable = (wordCount) => ({ tokens: [wordCount], features: ["zeitung"], counts: [[wordCount]] });

/** The only white space, at which the text can be divided, is inside the broken words. */
const repeatBrokenWord = (mark, repeatCount) => `Zei${mark}\ntung${"=".repeat(9000)}`.repeat(repeatCount);

it.each(["¬", "-"])("a word that is broken at %s is rejoined across the chunks of a text", async (mark) => {
  const text = `Zeitung,${repeatBrokenWord(mark, 120)}`;
  expectTable(await count([{ name: "a", text }], { engine }), createExpectedTable(121));
});

it("a word is rejoined across the byte ranges of a large file, on any number of threads", async () => {
  const filler = `${"=".repeat(1023)} `.repeat(4095);
  const directory = createTempDirectory({ "a.txt": filler + repeatBrokenWord("¬", 9) + filler });
  for (const result of await runOnEachEngine((threadEngine) => count(directory, { engine: threadEngine })))
    expectTable(result, createExpectedTable(9));
});
