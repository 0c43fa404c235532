import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { count } from "../../../src/api/index.ts";
import { buildExpectedTable, listNgrams, simplifyCountResult } from "../../reference/features.js";
import { tokenizeLikeStylo } from "../../reference/stylo-tokens.js";
import { arbitraryText, engine, expectTable, listTokens, MAX_MFW, nameTexts } from "./support.js";

const joinTokens = async (text, options) => (await listTokens(text, options)).join(" ");

describe("spelling", () => {
  it.each([
    ["İKİ ΟΔΟΣ İΣ", {}, "iki οδος iς"],
    ["İz كـتب", { tokenizer: "legacy" }, "i\u0307z كـتب"],
    ["كتب كـــتب ﻛﺘﺐ ـــ ﻻ ﻛﹶﺘﺐ", {}, "كتب كتب كتب لا كَتب"],
    ["תנ״ך צ׳יפס וכו׳", { keep: "apostrophes,typography" }, "תנ״ך צ׳יפס וכו"],
    ["क\u200d\u200dष a\u200c\u200d b", {}, "क\u200d\u200dष a b"],
    ["Iam VIVIT jus", { normalize: "latin" }, "iam uiuit ius"],
    ["Jam Vivit", { normalize: "latin", keepCase: true }, "Iam Uiuit"],
    ["Ἀρχῇ Việt за́мок мой בָּרָא كَتَبَ हिंदी", { normalize: "marks" }, "αρχη viet замок мой ברא كتب हिंदी"],
    ["IRMAK İnce", { normalize: "turkish" }, "ırmak ince"],
    ["今天 天气 。 New-York, 42 ภาษา\u200bไทย", { tokenizer: "whitespace" }, "今天 天气 new-york, 42 ภาษา ไทย"],
    ["好 。 $", { tokenizer: "whitespace", keep: "punctuation" }, "好 。 $"],
  ])("reads %j with %j", async (text, options, expected) => {
    expect(await joinTokens(text, options)).toBe(expected);
  });

  it("normalizes a long run of combining marks in pieces", async () => {
    const word = `x${"\u0301\u0323".repeat(30_000)}`;
    const sortedPiece = "\u0323".repeat(15) + "\u0301".repeat(15);
    expect(await listTokens(word)).toEqual([`x${sortedPiece.repeat(2000)}`]);
  });
});

describe("replace", () => {
  const replace = Object.entries({
    Vnto: "unto",
    gonna: "going to",
    "*æ*": "ae",
    "*eth": "*s",
    "*keth": "kes",
    "vn*": "un",
    "*h*": "",
    a: "b",
    b: "a",
  });

  it("applies the longest rule at each position, once", async () => {
    const text = "VNTO vntoward gonna Cæsar maketh loueth ethos a b ab";
    expect(await joinTokens(text, { replace })).toBe("unto untoward going to caesar makes lous etos b a ab");
  });

  it("gives the character n-grams of the rewritten text", async () => {
    const options = { features: "chars:3+words:2", mfw: MAX_MFW, segment: 2, engine };
    expectTable(
      await count(nameTexts(["I'm gonna, Cæsar! Go vnto a"]), { ...options, replace }),
      simplifyCountResult(await count(nameTexts(["I'm going to, Caesar! Go unto b"]), options)),
    );
  });

  it("applies to tokens from the caller, as `normalize` does", async () => {
    const result = await count([{ name: "a", tokens: ["gonna", "Vivo"] }], { replace, normalize: "latin" });
    expect(result.features).toEqual(["Uiuo", "going", "to"]);
  });

  it.each([
    [[["a b", "c"]], "one word"],
    [[["a*b", "c"]], "one word"],
    [[["a", ""]], "a replacement for a whole word"],
    [
      [
        ["a", "b"],
        ["a", "c"],
      ],
      "one replacement for each pattern",
    ],
  ])("rejects %j", async (rules, message) => {
    await expect(count(nameTexts(["a"]), { replace: rules })).rejects.toThrow(message);
  });
});

describe("words broken at the end of a line", () => {
  it.each([
    ["Zei¬\ntung Zei\u00ad \r\n\r\n  tung a¬ b ¬\nc", "zeitung zeitung a b c"],
    ["Zei-\ntung, Ver-\r\nlag, Aus- \n gang, Zeitung", "zeitung verlag ausgang zeitung"],
    ["a thought-\nand then", "a thought and then"],
    [`${"well-to-do ".repeat(5)}xy x-\ny x-\ny`, `${"well to do ".repeat(5)}xy x y x y`],
  ])("in %j", async (text, expected) => {
    expect(await joinTokens(text)).toBe(expected);
  });

  it("stay broken under the rules of version 1", async () => {
    expect(await joinTokens("Zei¬\ntung", { tokenizer: "legacy" })).toBe("zei tung");
  });
});

describe("stylo's tokenizers", () => {
  const englishText = fc
    .array(fc.constantFrom(..."a I v J é × s t S ll ve re im ' ' ' - -- --- ^ _ 2 ’".split(" "), " "), {
      size: "medium",
    })
    .map((fragments) => fragments.join(""));

  it("match a sequence of substitutions, for words and characters, with or without segments", async () => {
    const property = fc.property(
      fc.tuple(arbitraryText, englishText).map((texts) => texts.join(" ").replaceAll("〇", "")),
      fc.constantFrom("English.all", "English.contr", "English", "Latin.corr", "CJK"),
      fc.boolean(),
      fc.constantFrom("words", "words:2", "chars:3"),
      fc.constantFrom(undefined, 3),
      async (text, mode, keepCase, features, segment) => {
        const tokens = tokenizeLikeStylo(text, mode, keepCase);
        const rowLength = segment ?? tokens.length;
        const rows = Array.from({ length: Math.floor(tokens.length / rowLength) }, (_, row) => {
          const rowTokens = tokens.slice(row * rowLength, (row + 1) * rowLength);
          const symbols = features === "chars:3" ? Array.from(rowTokens.join(" ")) : rowTokens;
          return listNgrams(symbols, Number(features.split(":")[1] ?? 1), " ");
        });
        fc.pre(rows.flat().length > 0);
        const options = { tokenizer: `stylo:${mode}`, keepCase, features, segment, mfw: MAX_MFW, engine };
        expectTable(await count(nameTexts([text]), options), buildExpectedTable(rows));
      },
    );
    await fc.assert(property, { numRuns: 150 });
  });

  it("reject `keep`", async () => {
    await expect(count(nameTexts(["a"]), { tokenizer: "stylo:Other", keep: "digits" })).rejects.toMatchObject({
      code: "CONFLICTING_OPTIONS",
      option: "keep",
    });
  });
});
