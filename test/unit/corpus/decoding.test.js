import { createHash } from "node:crypto";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { MAX_UNSTREAMED_BYTES, splitSource } from "../../../src/corpus/documents/ranges.ts";
import { describeFile } from "../../../src/corpus/sources/walk.ts";
import { addGutenbergBoilerplate, createZip } from "../../support/file-formats.js";
import { createTempDirectory } from "../../support/run.js";
import { createByteSource, readCorpus, readDocuments, readFile, readWords, splitWords } from "./support.js";

describe("invalid input", () => {
  test("random bytes are binary, whichever encoding they resemble", async () => {
    for (let seed = 0; seed < 100; seed++) {
      const content = createHash("shake256", { outputLength: 4000 }).update(String(seed)).digest();
      const [{ info }] = await readDocuments(createByteSource("a", content));
      expect(info.error.reason, `seed ${seed}`).toContain("it is binary");
    }
  });

  test.each(["Zażółć gęślą jaźń", "Все счастливые семьи похожи друг на друга", "吾輩は猫である名前はまだ無い"])(
    "a long UTF-8 text that is truncated inside a character is still UTF-8: %s",
    async (sentence) => {
      const content = Buffer.from(`${sentence} `.repeat(999) + Array.from(sentence).at(-1)).subarray(0, -1);
      expect((await readWords("a.txt", content)) === `${sentence} `.repeat(999).trim()).toBe(true);
    },
  );

  test.each([
    "Ἄνδρα μοι ἔννεπε Μοῦσα πολύτροπον ὃς μάλα πολλὰ πλάγχθη",
    "Όλοι οι άνθρωποι γεννιούνται ελεύθεροι και ίσοι στην αξιοπρέπεια και τα δικαιώματα",
    "话说天下大势 分久必合 合久必分 周末七国分争 并入于秦",
    "Als er eines Morgens aus unruhigen Träumen erwachte fand er sich in seinem Bett verwandelt",
    `${"and then the other one ".repeat(20)}went to the café`,
  ])("an invalid byte in UTF-8 affects no other word, and causes a notice (%#)", async (sentence) => {
    const lines = Array(150).fill(Buffer.from(`${sentence} `));
    const expectedWords = lines.join("").trim();
    for (let byte = 0x80; byte <= 0xff; byte += 7) {
      const content = Buffer.concat(lines.toSpliced(byte - 0x70, 0, Buffer.of(byte, 0x20)));
      const { words, notices } = await readCorpus([{ name: "a.txt", text: content }]);
      expect(words[0] === expectedWords, `byte ${byte}`).toBe(true);
      expect(notices[0]).toBe("Read as UTF-8, with each invalid byte ending a word: a.txt.");
    }
  });

  test("an invalid byte inside a character does not make a text binary", async () => {
    const content = Buffer.from("吾輩は猫である ".repeat(200));
    const words = await readWords("a.txt", Buffer.from([...content].toSpliced(22 * 100 + 1, 0, 0xff)));
    expect(words === `${"吾輩は猫である ".repeat(100)}輩は猫である${" 吾輩は猫である".repeat(99)}`).toBe(true);
  });

  test("a last byte that could start a UTF-8 character does not make a text UTF-8", async () => {
    const text = "and then the other one went to the café";
    expect(await readWords("a.txt", iconv.encode(text, "windows-1252"))).toBe(text);
  });

  test("a detected encoding causes a notice, and `encoding` overrides it for files that are not UTF-8", async () => {
    const directory = createTempDirectory({ "a.txt": iconv.encode("żółć", "cp852"), "b.txt": "żółć" });
    expect((await readCorpus(directory)).notices[0]).toMatch(/a\.txt as .*`encoding`/);
    expect(await readCorpus(directory, { encoding: "cp852" })).toMatchObject({ words: ["żółć", "żółć"], notices: [] });
    expect(await readWords("a.txt", Buffer.from("no mark", "utf16le"), { encoding: "utf-16le" })).toBe("no mark");
    await expect(readCorpus(directory, { encoding: "klingon" })).rejects.toMatchObject({
      name: "UsageError",
      option: "encoding",
      message: expect.stringContaining("`encoding` expects an encoding"),
    });
  });
});

describe("encodings", () => {
  const german =
    "Über die Brücke führt ein schöner Weg, und die Mädchen grüßen die Gäste, während es draußen dämmert. ";
  const polish = "Wieczorem długo siedzieliśmy nad rzeką i mówiliśmy, że przyszłość będzie piękna. ";
  const russian = "Вечером мы долго сидели у реки и говорили о том, что будет с нами через много лет. ";

  test.each([
    ...["macroman", "cp850", "windows-1252"].map((encoding) => [encoding, german]),
    ...["cp866", "koi8-r", "maccyrillic", "iso-8859-5"].map((encoding) => [encoding, russian]),
    ...["maccenteuro", "iso-8859-2", "windows-1250"].map((encoding) => [encoding, polish]),
    ["iso-2022-jp", "夕方、私たちは川のそばに長く座っていた。"],
  ])("%s is detected", async (encoding, sentence) => {
    const [{ chunks }] = await readDocuments(createByteSource("a.txt", iconv.encode(sentence.repeat(5), encoding)));
    expect(chunks.join("")).toBe(sentence.repeat(5));
  });

  test("a short UTF-8 text may have an invalid byte", async () => {
    expect(await readWords("a.txt", Buffer.concat([Buffer.from("café naïve"), Buffer.of(0x92, 0x73)]))).toBe(
      "café naïve s",
    );
  });

  test("a byte order mark overrides `encoding`", async () => {
    expect(await readWords("a.txt", Buffer.from("\uFEFFžena", "utf16le"), { encoding: "cp850" })).toBe("žena");
  });

  test.each([
    ["cp866", "Пушкин_метель"],
    ["cp932", "能_表"],
  ])("the names in an archive follow `encoding`: %s", async (encoding, name) => {
    const nameBytes = iconv.encode(name, encoding).toString("latin1");
    const placeholder = "x".repeat(nameBytes.length);
    const template = Buffer.from(createZip({ [`${placeholder}.txt`]: "one", "é_a.txt": "two" })).toString("latin1");
    const archive = Buffer.from(template.replaceAll(placeholder, nameBytes), "latin1");
    expect(await readFile("a.zip", archive, { encoding })).toMatchObject({
      texts: [{ name: "é_a" }, { name }],
      notices: [],
    });
    expect((await readFile("a.zip", archive)).notices[0]).toContain("code page 437 unless `encoding` is set");
  });
});

describe("limits", () => {
  function createZipWithDeclaredSize(text, size) {
    const archive = Buffer.from(createZip({ "a.txt": text }));
    archive.writeUInt32LE(size, archive.indexOf("PK\x01\x02") + 24);
    return archive;
  }

  test("an archive that declares too large a size is rejected before it is decompressed", async () => {
    await expect(readFile("a.zip", createZipWithDeclaredSize("word", 3e9))).rejects.toMatchObject({
      code: "LIMIT_EXCEEDED",
      message: expect.stringContaining("a.zip: it decompresses to more than the limit of 250 MB"),
    });
  });

  test("a member cannot exceed its declared size", async () => {
    await expect(readFile("a.zip", createZipWithDeclaredSize("word ".repeat(1e4), 10))).rejects.toMatchObject({
      code: "CORRUPT_FILE",
      message: expect.stringContaining("corrupt"),
    });
  });

  test("gzip stops at the limit", async () => {
    const members = Array(260).fill(gzipSync(Buffer.alloc(1e6, " ")));
    await expect(readFile("a.txt.gz", Buffer.concat(members))).rejects.toThrow("decompresses to more than the limit");
  });

  test("the nesting of archives, elements and entities is limited", async () => {
    const createNestedZip = (depth) =>
      createZip(depth === 0 ? { "a.txt": "word" } : { "a.zip": createNestedZip(depth - 1) });
    expect(await readWords("a.zip", createNestedZip(3))).toBe("word");
    await expect(readFile("a.zip", createNestedZip(4))).rejects.toThrow("deeper than the limit of 4");
    await expect(readFile("a.xml", "<a>".repeat(20_000))).rejects.toThrow("deeper than the limit of 10,000");
    const entities = Array.from({ length: 9 }, (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`);
    const doctype = `<!DOCTYPE a [<!ENTITY e0 "${"word ".repeat(200)}">${entities.join("")}]>`;
    await expect(readFile("a.xml", `${doctype}<a>&e9;</a>`)).rejects.toThrow("entities expand past the limit");
  });
});

describe("a large file", () => {
  const writeSource = (content) =>
    describeFile(join(createTempDirectory({ "a.txt": content }), "a.txt"), "a.txt", Buffer.byteLength(content));
  const book = `${"größer straße\n".repeat(2e5)}${"é".repeat(1.2e6)} end`;

  test.each([Infinity, 700_001])("in ranges of %d bytes loses its license and splits no word", async (rangeBytes) => {
    const sources = splitSource(writeSource(addGutenbergBoilerplate(book)), rangeBytes);
    const documents = await Promise.all(sources.map((source) => readDocuments(source)));
    const chunks = documents.flatMap(([document]) => document.chunks);
    expect(sources.length > 1).toBe(rangeBytes < Infinity);
    expect(chunks.length).toBeGreaterThan(2);
    expect(chunks.filter((chunk) => !/\s/.test(chunk.at(-1)))).toEqual([]);
    expect(chunks.join("").trim() === book).toBe(true);
  });

  test.each([
    ["windows-1251", "Все счастливые семьи похожи друг на друга, каждая несчастливая семья несчастлива по-своему. "],
    ["Shift_JIS", "吾輩は猫である。名前はまだ無い。どこで生れたかとんと見当がつかぬ。"],
    ["GB18030", "话说天下大势，分久必合，合久必分。周末七国分争，并入于秦。"],
  ])("in %s is detected despite a long preface in English", async (encoding, sentence) => {
    const text = "and then the other one ".repeat(2000) + sentence.repeat(9000);
    const [{ chunks }] = await readDocuments(writeSource(iconv.encode(text, encoding)));
    expect(chunks.join("") === text).toBe(true);
  });

  test.each(["utf-16le", "utf-16be", "utf-32le"])("in %s keeps its astral characters", async (encoding) => {
    const text = "𐌰𐌱 word é ".repeat(2e4) + "a𐌲".repeat(5e4);
    const [{ chunks }] = await readDocuments(writeSource(iconv.encode(text, encoding, { addBOM: true })));
    expect(chunks.join("") === text).toBe(true);
  });

  test("that is streamed may have its first non-ASCII byte at its end", async () => {
    const preface = "and then the other one ".repeat(MAX_UNSTREAMED_BYTES / 22);
    const content = Buffer.concat([Buffer.from(preface), iconv.encode("café’s", "windows-1252")]);
    const [{ info, chunks }] = await readDocuments(writeSource(content));
    expect([info.encoding, chunks.join("") === `${preface}café’s`]).toEqual(["Windows-1252", true]);
    expect(splitWords({ chunks: [chunks.at(-1).slice(-6)] })).toEqual(["café", "s"]);
  });
});
