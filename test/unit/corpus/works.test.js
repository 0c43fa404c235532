import { describe, expect, test } from "vitest";
import { inferAuthors } from "../../../src/corpus/labels/layout.ts";
import { inferWorks } from "../../../src/corpus/labels/works.ts";
import { readCorpus } from "./support.js";

const AUTHORS = ["Müller", "Pérez", "gaskell"];
const TITLES = ["Löwen", "north and south", "cranford", "ruth"];
const ROMAN_NUMERALS = ["I", "II", "III"];

const labelNames = async (names, options) =>
  (
    await readCorpus(
      names.map((name) => ({ name, text: "word" })),
      options,
    )
  ).texts;

/** Returns the index of the first text with the same value, for each text. */
const toPartition = (values) => values.map((value) => values.indexOf(value));

describe("parts", () => {
  // A part's number replaces #, its Roman numeral replaces @, and its number word replaces $.
  const suffixes = [
    "_#| #|-#|.#| (#)|_0#|_ch#|_ch_0#| Chapter #|_vol#| vol. #|, Vol #|-part#|_pt#|_book#|_v#|_t#| # of 3",
    "_Kapitel#| Band #|_Teil_#|_chapitre#| tome #|_capítulo_#|_parte#|_deel#|_część#|_глава_#| том #",
    "_vol1_ch#|_ch#_heading|_0#_heading|_@| @|_vol_@| Part @|_$|_part_$",
    "/0#|/#|/@|/chapter_0#|/ch#|/Kapitel #|/vol1/0#|/0# Heading",
  ].flatMap((line) => line.split("|"));
  const schemes = [
    ...suffixes.filter((suffix) => suffix[0] !== "/").map((suffix) => ["_", suffix]),
    ...suffixes.map((suffix) => ["/", suffix]),
  ];

  test.each(schemes)("author%stitle%s is a work per title, in either Unicode form", async (separator, suffix) => {
    const parts = AUTHORS.flatMap((author, authorIndex) =>
      [0, 1].flatMap((titleIndex) =>
        [1, 2, 3].map((number) => {
          const title = `${TITLES[authorIndex + titleIndex]} ${author.at(-1)}${author.at(-1)}e`;
          const designation = suffix
            .replace("#", number)
            .replace("@", ROMAN_NUMERALS[number - 1])
            .replace("$", ["one", "two", "three"][number - 1]);
          const name = `${author}${separator}${title}${designation}`.normalize(number === 2 ? "NFD" : "NFC");
          return { name, author, work: author + title };
        }),
      ),
    );
    // The name a/b_1 has two possible authors.
    const label = separator === "/" && /^_\d*[#@$]/.test(suffix) ? "folder" : undefined;
    const texts = await labelNames(
      parts.map(({ name }) => name),
      { label },
    );
    expect(texts.map(({ author }) => author)).toEqual(parts.map(({ author }) => author));
    expect(toPartition(texts.map(({ work }) => work))).toEqual(toPartition(parts.map(({ work }) => work)));
  });

  test.each([
    [["a_emma", "a_emma_2", "a_emma - Copy", "Copy of a_emma", "a_emma (1)"], 1],
    [["a_emma_ch1", "A_Emma_ch2", "a_emma-ch3"], 1],
    [["a/emma/emma 01", "a/emma/emma 02", "b/kim/kim 01"], 2],
    [["a/emma_ch1", "a/emma_ch2", "b/emma_ch1", "b/emma_ch2"], 2],
    [["a/faust 1", "a/faust 2", "a/werther", "b/faust 1", "b/faust 2", "b/kim"], 4],
    [["a/blogpost_1", "a/blogpost_2", "b/blogpost_1", "b/blogpost_2"], 4],
    [["a_emma_1", "a_emma_2", "a_emma_3", "a_romance_1", "a_romance_2", "b_kim_1", "b_kim_2"], 3],
    [["a_emma_a", "a_emma_b", "a_emma_c", "a_vitamin b", "a_vitamin c"], 3],
    [["a_emma1", "a_emma2", "a_susan", "b_kim"], 3],
    [["a_essay_01", "a_essay_02", "a_letter", "b_essay_01"], 4],
    [["a_Brief 1", "a_Brief 2", "a_federalist_no_1", "a_federalist_no_2"], 4],
    [["a/essays/01", "a/essays/02", "b/essays/01"], 3],
    [["a_Richard II", "a_Richard III", "a_Henry IV", "a_Henry V"], 4],
    [["a_diary_1850-01-02", "a_diary_1850-01-03"], 2],
    [["a_Hesperus oder 45 Hundsposttage", "a_Titan"], 2],
  ])("%j are %i works", async (names, workCount) => {
    expect(new Set((await labelNames(names)).map(({ work }) => work)).size).toBe(workCount);
  });

  test("`works` overrides the inference in either direction", async () => {
    const countWorks = async (names, works) =>
      new Set((await labelNames(names, { works })).map(({ work }) => work)).size;
    expect(await countWorks(["a_emma_1", "a_emma_2"], "files")).toBe(2);
    expect(await countWorks(["a_essay_1", "a_essay_2"], "titles")).toBe(1);
  });

  test("a name may be very long, or have no title", () => {
    const names = [`${"a/".repeat(20_000)}x`, `b${"/".repeat(20_000)}y`, `c_${"1_".repeat(20_000)}`, "_", "1", "/"];
    expect(new Set(inferWorks(names, inferAuthors(names, "directory").labels).works).size).toBe(names.length);
  });
});

test.each([
  [
    ["sand_-_indiana", "george_eliot_-_romola", "george_gissing_-_demos"],
    ["sand", "george_eliot", "george_gissing"],
  ],
  [
    ["sand_indiana_-_1", "sand_indiana_-_2", "eliot_romola_-_part_1"],
    ["sand", "sand", "eliot"],
  ],
])("the authors of %j are %j", async (names, authors) => {
  expect((await labelNames(names)).map(({ author }) => author)).toEqual(authors);
});
