import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  attribute,
  count,
  encodeIndex,
  encodeModel,
  loadIndex,
  loadModel,
  tabulate,
  train,
} from "../../../src/api/index.ts";
import { createStringDecoder } from "../../../src/features/string-table.ts";
import { tokenizeCorpus } from "../../../src/features/tables/tokens.ts";
import { simplifyCountResult } from "../../reference/features.js";
import { foldTypography } from "../../reference/typography.js";
import { createRandom } from "../../support/synthetic.js";
import { createSettings, engine, job, MAX_MFW, nameTexts } from "./support.js";

async function readCharacters(text, options) {
  const settings = createSettings({ features: "chars:1", keepCase: true, ...options });
  const stream = await tokenizeCorpus(nameTexts([text]), settings, job);
  return Array.from(stream.tokens, createStringDecoder(stream.vocabulary)).join("");
}

/** How each edition prints the placeholders of `generateManuscript`. */
const EDITIONS = [
  { "{": '"', "}": '"', "~": "--", "^": "...", "@": "'", "%": "_" },
  { "{": "``", "}": "''", "~": " - ", "^": " . . . ", "@": "`", "%": "*" },
  { "{": "“", "}": "”", "~": "—", "^": "…", "@": "’", "%": "" },
  { "{": "‘", "}": "’", "~": " – ", "^": " …", "@": "’", "%": "**", "-": "‐" },
  { "{": "„", "}": "“", "~": " – ", "^": " ... ", "@": "´", "%": "" },
  { "{": "»", "}": "«", "~": " -- ", "^": "....", "@": "ʼ", "%": "__" },
  { "{": "«\u00a0", "}": "\u00a0»", "~": "\u2009—\u2009", "^": "…", "@": "’", "%": "", "?": "\u202f?", ";": " ;" },
];

/** Each author prefers other words and other constructions. */
function generateManuscript(seed, authorIndex, clauseCount) {
  const random = createRandom(seed);
  const draw = (items) => items[(Math.floor(random() * random() * items.length) + 2 * authorIndex) % items.length];
  const words = "the a he she don@t l@été well-known %never% said went Straße слово".split(" ");
  const templates = ["X.", "{X,} X.", "X~X;", "X^ X?", "{X~}", "X, {X?}", "(X)", "{X {X}}"];
  const drawWords = () => `${draw(words)} ${draw(words)} ${draw(words)}`;
  return Array.from({ length: clauseCount }, () => draw(templates).replaceAll("X", drawWords)).join(" ");
}

/** Wraps the lines at spaces and after hyphens, at about `lineWidth` characters. */
function typesetManuscript(manuscript, { edition, lineWidth = 1e6, lineBreak = "\n" }) {
  const text = manuscript.replace(/[^\p{L} ]/gu, (placeholder) => edition[placeholder] ?? placeholder);
  let lineStart = 0;
  const wrappedText = text.replace(/ |(?<=\p{L}-)(?=\p{L})/gu, (space, index) => {
    if (index - lineStart < lineWidth) return space;
    lineStart = index;
    return lineBreak;
  });
  return wrappedText + lineBreak;
}

const arbitraryLayout = fc.record({
  edition: fc.constantFrom(...EDITIONS),
  lineWidth: fc.constantFrom(1, 30, 72, 1e6),
  lineBreak: fc.constantFrom("\n", "\r\n", " \n  "),
});

describe("folding", () => {
  it.each([
    ["'Well--I _don't_...', he said", '" Well — I don\'t …, " he said'],
    ["« Well – I don’t… », he said", '" Well — I don\'t …, " he said'],
    ['"Yes," she said.\n\n"No."\n', '" Yes, " she said. " No. "'],
    [",,Ja'', sagte er - und ging", '" Ja, " sagte er — und ging'],
    ["Quoi ? ( rien ) ¡ Ay !", "Quoi? (rien) ¡Ay!"],
    ["well-\nknown 1914-18 1914–18 e.g. 3.5", "well-known 1914 — 18 1914 — 18 e.g. 3.5"],
    ["snake_case * * * end", "snake case end"],
    ["他说「好」。", '他说 " 好 " 。'],
    ["צה\"ל ג'ירפה", "צה״ל ג׳ירפה"],
  ])("turns %j into %j", async (text, expected) => {
    expect([await readCharacters(text), foldTypography(text)]).toEqual([expected, expected]);
  });

  it.each([{ keep: "typography" }, { tokenizer: "legacy" }])("is disabled by %j", async (options) => {
    expect(await readCharacters("« a -- _b_ … »\n", options)).toBe("« a -- _b_ … » ");
  });

  it("does not depend on where the slices of a long text end", async () => {
    const text = `a ${'well-\nknown « b » , . . . c \n- " ( d '.repeat(9001)}${" - ".repeat(50_000)}e-\n${"f-\n".repeat(50_000)}g`;
    expect((await readCharacters(text, { keep: "hyphens" })) === foldTypography(text, true)).toBe(true);
  });
});

describe("another edition", () => {
  it("has the same counts", async () => {
    const property = fc.property(
      fc.nat(),
      arbitraryLayout,
      fc.subarray(["apostrophes", "hyphens", "punctuation"], { minLength: 1 }),
      fc.constantFrom(undefined, 20),
      async (seed, layout, keep, segment) => {
        const options = { features: "words+words:2+chars:3+surface", keep, segment, mfw: MAX_MFW, engine };
        const countEdition = async (editionLayout) => {
          const text = typesetManuscript(generateManuscript(seed, seed % 3, 20), editionLayout);
          return simplifyCountResult(await count(nameTexts([text]), options));
        };
        expect(await countEdition(layout)).toEqual(await countEdition({ edition: EDITIONS[0] }));
      },
    );
    await fc.assert(property, { numRuns: 60 });
  });

  const createTexts = (titles, getLayout) =>
    ["ann", "bob", "cat"].flatMap((author, authorIndex) =>
      titles.map((title) => ({
        name: `${author}_${title}`,
        text: typesetManuscript(
          generateManuscript(title.codePointAt(0) + 100 * authorIndex, authorIndex, 40),
          getLayout(authorIndex),
        ),
      })),
    );
  const knownTexts = createTexts(["alpha", "beta", "gamma"], (authorIndex) => ({ edition: EDITIONS[2 * authorIndex] }));
  const createUnknownTexts = (layout) => createTexts(["zeta"], () => layout);

  it("has the same predictions, although each known author has an edition of their own", async () => {
    const model = loadModel(encodeModel(await train(knownTexts, { engine })));
    const { texts: expected } = await attribute(model, createUnknownTexts({ edition: EDITIONS[0] }), { engine });
    expect(expected.map(({ predicted }) => predicted)).toEqual(["ann", "bob", "cat"]);
    const property = fc.property(arbitraryLayout, async (layout) => {
      expect((await attribute(model, createUnknownTexts(layout), { engine })).texts).toEqual(expected);
    });
    await fc.assert(property, { numRuns: 15 });
  });

  it.each([{ keep: "typography" }, { tokenizer: "legacy" }])(
    "is distinguished by a model trained with %j",
    async (options) => {
      const model = loadModel(encodeModel(await train(knownTexts, { ...options, engine })));
      const [asciiResult, curlyResult] = await Array.fromAsync([0, 2], (index) =>
        attribute(model, createUnknownTexts({ edition: EDITIONS[index] }), { engine }),
      );
      expect(asciiResult.texts[0].margin).not.toBe(curlyResult.texts[0].margin);
    },
  );

  it("in an index of the legacy tokenizer is accepted for words, and rejected for character n-grams", async () => {
    const unknownTexts = createUnknownTexts({ edition: EDITIONS[0] });
    const index = loadIndex(
      encodeIndex(await tabulate(unknownTexts, { features: "words+chars:3", tokenizer: "legacy" })),
    );
    expect((await attribute(knownTexts, index, { classifier: "delta" })).texts).toHaveLength(3);
    await expect(attribute(knownTexts, index, { classifier: "delta", features: "chars:3" })).rejects.toThrow(
      'The unknown texts were counted with `tokenizer: "legacy"`',
    );
  });
});
