import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import {
  addGutenbergBoilerplate,
  createConllu,
  createDocxFromText,
  createEpub,
  createHtml,
  createPdf,
  createTei,
  createVertical,
  createZip,
  quoteCell,
  wrapLines,
} from "../../../support/file-formats.js";
import { createTempDirectory } from "../../../support/run.js";
import { countWordsByText } from "../../features/support.js";

/** Each passage, and words that must be among its tokens. */
const PASSAGES = {
  english: [
    'The naïve officer found his fiancée at the café, and said: "It is a difficult affair."\nShe was of the first & finest in the town, and that was the end of the matter for them.',
    "naïve fiancée café difficult",
  ],
  russian: [
    "Все счастливые семьи похожи друг на друга, каждая несчастливая семья несчастлива по-своему.\nВсё смешалось в доме Облонских, и это положение продолжалось уже третий день.",
    "счастливые всё третий",
  ],
  greek: ["μῆνιν ἄειδε θεὰ Πηληϊάδεω Ἀχιλῆος\nοὐλομένην, ἣ μυρία Ἀχαιοῖς ἄλγεα ἔθηκε", "μῆνιν πηληϊάδεω ἀχιλῆος"],
  hebrew: ["בְּרֵאשִׁית בָּרָא אֱלֹהִים\nאֵת הַשָּׁמַיִם וְאֵת הָאָרֶץ", "בְּרֵאשִׁית הַשָּׁמַיִם"],
  arabic: ["كَانَ يَا مَا كَانَ\nفي قديم الزمان", "كَانَ الزمان"],
  hindi: ["सभी मनुष्यों को गौरव और\nअधिकारों के मामले में स्वतन्त्रता है", "मनुष्यों स्वतन्त्रता"],
  persian: ["من کتاب\u200Cها را\nهر روز می\u200Cخوانم", "کتاب\u200Cها می\u200Cخوانم"],
  chinese: ["学而时习之，不亦说乎？\n有朋自远方来，不亦乐乎？", "学 不 乎"],
  japanese: ["吾輩は猫である。\n名前はまだ無い。", "猫 は で"],
  thai: ["ฉันรักภาษาไทย\nแมวกินปลา", "ภาษา แมว ปลา"],
};

const encodeUtf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

/** The end of a file name, a function that writes the file, and the passage to which the format is limited, if any. */
const FORMATS = [
  ["extensionless", (text) => text],
  ["upper.TXT", (text) => text],
  ["markdown.md", (text) => `# ${text}`],
  ["compressed.txt.gz", (text) => gzipSync(text)],
  ["bom.txt", (text) => `\uFEFF${text}`],
  ["crlf.txt", (text) => text.replaceAll("\n", "\r\n")],
  ["cr.txt", (text) => text.replaceAll("\n", "\r")],
  ["decomposed.txt", (text) => text.normalize("NFD")],
  ["notepad.txt", encodeUtf16],
  ["big-endian.txt", (text) => encodeUtf16(text).swap16()],
  ["western.txt", (text) => iconv.encode(text.replace(/"(.*)"/, "“$1”"), "windows-1252"), "english"],
  ["cyrillic.txt", (text) => iconv.encode(text, "windows-1251"), "russian"],
  ["ligatures.txt", (text) => text.replaceAll("ffi", "ﬃ").replaceAll("fi", "ﬁ"), "english"],
  ["soft.txt", (text) => text.replaceAll("ffi", "f\u00ADfi"), "english"],
  ["gutenberg.txt", addGutenbergBoilerplate],
  ["tei.xml", (text) => createTei(`<sp><speaker>Speaker</speaker>${wrapLines(text, "l")}<stage>Exit</stage></sp>`)],
  ["utf16.XML", (text) => encodeUtf16(createTei(wrapLines(text, "p")).replace("UTF-8", "UTF-16"))],
  [
    "declared.xml",
    (text) => iconv.encode(createTei(wrapLines(text, "p")).replace("UTF-8", "KOI8-R"), "koi8-r"),
    "russian",
  ],
  [
    "references.xml",
    (text) => createTei(wrapLines(text, "p").replace(/[^ -~]/gu, (letter) => `&#${letter.codePointAt(0)};`)),
  ],
  ["misnamed.txt", (text) => createTei(wrapLines(text, "p"))],
  ["compressed.xml.gz", (text) => gzipSync(createTei(wrapLines(text, "p")))],
  ["other.xml", (text) => `<letter>${wrapLines(text, "sentence")}</letter>`],
  ["page.html", (text) => createHtml(wrapLines(text, "p").replaceAll("é", "&eacute;"))],
  ["gutenberg.htm", (text) => createHtml(wrapLines(addGutenbergBoilerplate(text), "p"))],
  ["word.docx", createDocxFromText],
  ["book.epub", (text) => createEpub(text.split("\n").map((line) => wrapLines(line, "p")))],
  ["print.pdf", (text) => createPdf([text.replace("difficult", "diffi-\ncult").split("\n")]), "english"],
  ["archive.zip", (text) => createZip({ "texts/text.txt": text, "__MACOSX/texts/._text.txt": "\0" })],
  [
    "nested.zip",
    (text) => createZip({ "inner.zip": createZip({ "text.docx": createDocxFromText(text) }, { level: 0 }) }),
  ],
  ["rows.csv", (text) => `id,text\none,${quoteCell(`${text}.`)}\n`],
  ["rows.jsonl", (text) => `${JSON.stringify({ id: "line", text })}\n`],
  ["tagged.conllu", createConllu],
  ["tagged.vrt", createVertical],
  ["treetagger.txt", createVertical, "english"],
];

test.each(Object.entries(PASSAGES))(
  "the %s passage keeps its words, and has the same counts in every format",
  async (language, [text, expectedWords]) => {
    const formats = FORMATS.filter(([, , requiredLanguage = language]) => requiredLanguage === language);
    const files = formats.map(([name, writeText], index) => [["b", index, "-", name].join(""), writeText(text)]);
    const directory = createTempDirectory({ "a.txt": text, ...Object.fromEntries(files) });
    const [plainText, ...formattedTexts] = await countWordsByText(directory);
    expect(Object.keys(plainText.wordCounts)).toEqual(expect.arrayContaining(expectedWords.normalize().split(" ")));
    expect(formattedTexts).toHaveLength(formats.length);
    for (const { name, wordCounts } of formattedTexts) expect(wordCounts, name).toEqual(plainText.wordCounts);
  },
);
