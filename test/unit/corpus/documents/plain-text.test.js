import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { MAX_UNSTREAMED_BYTES } from "../../../../src/corpus/documents/ranges.ts";
import { readCorpus, readFile, readWords } from "../support.js";

const PROSE = "It was late when they came to the river, and nobody spoke.\n";

describe("Project Gutenberg's wrapper", () => {
  const title = "The Project Gutenberg Etext of Songs, by Iris Vale";
  const smallPrint =
    "**The Legal Small Print**\n\nYou accept the terms of Project Gutenberg.\n\n*END THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.02/11/02*END*";
  const header = `${title}\n\nPlease keep this file.\n\nThe "legal small print" may now be found at the end\nof this file. Please read it.\n\nThis etext was typed by Tom.`;

  test.each([
    ["the small print first", `${title}\n\n${smallPrint}\n\nScanned by Tom`, "End Project Gutenberg Etext of Songs"],
    ["the small print last", header, `${title}\n\nWe need donations.\n\n${smallPrint}`],
    [
      "the small print after an end mark",
      header,
      `End of\nProject Gutenberg's Songs\n\n${smallPrint}\n\nEnd of this Etext`,
    ],
    ["the small print without a title", `${title}\n\nTitle: Songs\n\nAuthor: Iris Vale`, smallPrint],
    [
      "several notes",
      "***START OF THE PROJECT GUTENBERG EBOOK\nSONGS***\n\nE-text prepared by Tom\n\nNote: Project Gutenberg also has\nan HTML version.\n\nTranscriber's note: typos are corrected.",
      "***END OF THE PROJECT GUTENBERG EBOOK SONGS***\n\nLicense",
    ],
  ])("with %s is removed", async (_, before, after) => {
    for (const [book, lineEnd] of [
      ["one two", "\n"],
      ["one two\n\n".repeat(5000), "\r\n"],
    ]) {
      const words = await readWords("a.txt", `${before}\n\n${book}\n\n${after}\n`.replaceAll("\n", lineEnd));
      expect(words.slice(0, 50) + words.length).toBe(
        book.match(/\w+/g).join(" ").slice(0, 50) + book.match(/\w+/g).join(" ").length,
      );
    }
  });

  test("is not found in a text about the project", async () => {
    const text =
      "Project Gutenberg is a library\n\nIts legal terms come after each book\n\nProduced by volunteers it grows";
    expect(await readWords("a.txt", text)).toBe(text.replaceAll("\n\n", " "));
  });
});

test.each([
  ["a.md", "---\r\nlayout: post\r\n---\r\n# *O*ne {#first}\r\n\r\n[two](http://example.org/a) ![no](a.png)", "One two"],
  [
    "a.markdown",
    "+++\ntitle = 'no'\n+++\n[one][ref] <b>two</b><!-- no --> <http://example.org> www.example.org\n\n[ref]: a.html",
    "one two",
  ],
  [
    "a.md",
    "one[^note] {% include no %} [@no2020] $$\\frac{no}{no}$$\n\n[^note]: no\n    no\n\n|two|\n|---|\n|caf&eacute;|",
    "one two café",
  ],
  [
    "a.txt",
    iconv.encode(
      "題名\r\n著者\r\n\r\n" +
        `${"-".repeat(55)}\r\n《》：ルビ\r\n`.repeat(2).slice(0, -7) +
        "\r\n［＃２字下げ］長い｜夏休《なつやす》みが※［＃「口＋世」、U+546D、1-2］［＃「※［＃「山」］」に傍点］\r\n\r\n底本：「全集」\r\n入力：某",
      "shift_jis",
    ),
    "長い夏休みが呭",
  ],
  ["a.txt", "題名\n著者\n\n雨がふる\n\n底本：「全集」\n", "雨がふる"],
  [
    "a-ara1.mARkdown",
    "######OpenITI#\n#META# Title :: no\nno\n#META#Header#End#\n### |EDITOR|\n# مقدمة\n### | باب\n# @QB@ قال ms12 PageV01P002\n~~الشيخ %~% @P02 زيد Milestone300",
    "باب قال الشيخ زيد",
  ],
  ["a.txt", "\x1b[1;31mo\x1b[0mne \x1b]0;title\x07two\x1b(B", "one two"],
  ["a.jsonl", '{"text":"\\u001b[32mone\\u001b[m"}', "one"],
])("%s loses its markup (%#), unless `keepMarkup` is set", async (name, content, words) => {
  expect(await readWords(name, content)).toBe(words);
  expect((await readWords(name, content, { keepMarkup: true })).length).toBeGreaterThan(words.length);
});

test.each([
  ["a.md", "---\n\none\n\n---\n\n    two", "one two"],
  ["a.txt", "彼は《論語》をよむ", "彼は 論語 をよむ"],
])("%s keeps the words that only resemble markup", async (name, content, words) => {
  expect(await readWords(name, content)).toBe(words);
});

describe("plain text that is largely markup", () => {
  test.each([
    ["tags", `<doc id=1><s>${PROSE}</s></doc>`],
    ["tags", `<P>${PROSE.slice(0, 30)}<BR>\n<P>${PROSE.slice(30)}`],
    ["entities", `&quot;${PROSE}&#8221;`],
    ["mail headers", `Subject: Lunch\r\n and more\r\nFrom: Ann <ann@example.org>\r\n\r\n${PROSE.repeat(999)}`],
    ["mail headers", `From ann Mon Jan 1 2001\nMessage-ID: <1>\nTo: bob\n\n${PROSE}`],
    ["LaTeX", `% draft\n\\documentclass{book}\n${PROSE.repeat(999)}`],
    ["LaTeX", `\\section{One}${PROSE}\\emph{two}`],
    ["time stamps", `\uFEFF[1/2/21, 9:15:00\u202FPM] Ann Lee: ${PROSE}[1/2/21, 9:16:00\u202FPM] Ян: ${PROSE}`],
    ["time stamps", `--- Log opened\n10:15 <ann> ${PROSE}10:16 <bob> ${PROSE}`],
    ["time stamps", `1\n00:00:01,000 --> 00:00:02,000\n${PROSE}\n2\n00:00:03,000 --> 00:00:04,000\n${PROSE}`],
    ["time stamps", `Ann Lee, [01.02.21 09:15]\n${PROSE}\nBob — 01/02/2021 9:16 PM\r\n${PROSE}`],
    ["mail headers", `From: Ann Lee\nSent: Monday, May 1, 2001 9:15 AM\nTo: Bob\n\n${PROSE}`],
    ["part-of-speech", "It_PRP was_VBD late_JJ ._.\n"],
    ["part-of-speech", "It/pps was/bedz late/jj ./.\n"],
    ["wiki", `{{Infobox river}} [[River|river]] ${PROSE}`],
    ["URLs", "see https://example.org/a and https://example.org/b"],
  ])("is rejected for its %s (%#)", async (markupName, content) => {
    const expectedError = { message: expect.stringContaining(markupName), option: "keepMarkup" };
    await expect(readFile("a.txt", content)).rejects.toMatchObject(expectedError);
    await expect(readCorpus([{ name: "a", text: content }])).rejects.toMatchObject(expectedError);
    expect(await readWords("a.txt", content, { keepMarkup: true })).toBe(content.match(/\p{L}+(-\p{L}+)*/gu).join(" "));
  });

  test("is rejected if it is streamed, and has a clean preface", async () => {
    const content = PROSE.repeat(999) + "<l>one</l>\n".repeat(MAX_UNSTREAMED_BYTES / 11);
    await expect(readFile("a.txt", content)).rejects.toThrow("tags");
  });

  test.each([
    `tea&slash;cake&slash;bread&slash; and/or _SO_ it is. ${PROSE.repeat(5)}`,
    "arma <et> virum<que> cano, im<p>erator <in> urbe",
    "10:15 And he said: come.\n10:16 And she said: no.",
    "From: Iris\nTo: Tom\nSubject: the river\n\nDear Tom",
    "bread &c; wine &c; Smith & Sons; \\and/ [[erased]] [[words]]",
    `<i>One</i> &amp; <i>two</i> &amp; http://example.org ${PROSE.repeat(20)}`,
  ])("does not include %j", async (content) => {
    expect(await readWords("a.txt", content)).toBe(content.match(/\p{L}+/gu).join(" "));
  });
});
