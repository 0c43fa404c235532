import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { rejoinHyphenatedWords } from "../../../../src/corpus/documents/readers/hyphens.ts";
import { LabelSource } from "../../../../src/corpus/types.ts";
import { createDocx, createEpub, createHtml, createPdf, createTei, createZip } from "../../../support/file-formats.js";
import { createTempDirectory } from "../../../support/run.js";
import { createByteSource, readCorpus, readDocuments, readFile, readWords, splitWords } from "../support.js";

describe("TEI", () => {
  const choice = "<p>a <choice>\n<sic>teh</sic>\n<corr>the</corr>\n</choice>m</p>";
  const play =
    "<head>Act</head><sp><speaker>Ann</speaker><l>one<note>gloss</note></l><stage>Exit</stage><p>two</p></sp>";

  test.each([
    ["a line or paragraph ends a word", "<l>one</l><l>two<lb/>three</l><p>four</p>", {}, "one two three four"],
    ["inline markup does not", "<p><hi>O</hi>nce <persName>Ann</persName>s</p>", {}, "Once Anns"],
    [
      "nor does a line break with break=no",
      '<p>won\n  <lb break="no"/>\n der ex-<pb break="no"/><fw>Head</fw><lb/>tra</p>',
      {},
      "wonder extra",
    ],
    ["a choice gives its edited reading", choice, {}, "a them"],
    ["or its original reading", choice, { choice: "original" }, "a tehm"],
    [
      "an apparatus gives one reading",
      "<p><app><lem>this</lem><rdg>that</rdg></app> <app><rdg>x</rdg><rdg>y</rdg></app></p>",
      {},
      "this x",
    ],
    ["deletions are dropped", "<p><subst><del>bad</del><add>good</add></subst></p>", {}, "good"],
    ["tokens are words", '<s><w>can</w><w>do</w><w join="left">ne</w></s>', {}, "can done"],
    [
      "entities and CDATA are text",
      "<p>caf&eacute; &#x41;&amp;&#x10330; <![CDATA[c<d]]><!-- no --></p>",
      {},
      "café A 𐌰 c d",
    ],
    [
      "long comments and attributes are not text",
      `<p n="a > ${"no ".repeat(9)}">${"y ".repeat(13)}&amp; z<!-- > ${"no ".repeat(3e4)}--></p>`,
      {},
      `${"y ".repeat(13)}z`,
    ],
    ["speakers, directions and notes are dropped", play, {}, "Act one two"],
    ["elements can be selected", play, { elements: "l" }, "one"],
    ["dropped elements can be included", play, { elements: "body,stage,note" }, "Act one gloss Exit two"],
    ["further elements can be dropped", play, { dropElements: "head" }, "one two"],
  ])("%s", async (_, body, options, words) => {
    expect(await readWords("a.xml", createTei(body), options)).toBe(words);
  });

  test("words are joined and lines are counted throughout a long file", async () => {
    const body = `<p>${"größer ".repeat(9)}won-<hi/>\n<lb break="no"/>der</p>\n`.repeat(3000);
    expect((await readWords("a.xml", createTei(body))) === `${"größer ".repeat(9)}wonder `.repeat(3000).trim()).toBe(
      true,
    );
    await expect(readWords("a.xml", createTei(`${body}</p>`))).rejects.toThrow("line 6005 ");
  });

  test("internal entities are expanded, with their markup", async () => {
    const doctype = '<!DOCTYPE TEI [<!ENTITY c "city"> <!ENTITY none ""> <!ENTITY place "old <note>no</note>&c;">]>';
    expect(await readWords("a.xml", createTei("<p>the &place; &none;</p>", { doctype }))).toBe("the old city");
  });

  test.each([
    [
      "<author><persName><forename>Jane</forename><surname>Austen</surname></persName><idno>Q1</idno></author>",
      "Jane Austen",
    ],
    ['<author><persName>Ὅμηρος</persName><persName xml:lang="en">Homer</persName></author>', "Ὅμηρος"],
    ["<author>Beaumont</author><author>Fletcher (1579-1625)</author>", "Beaumont; Fletcher"],
    ["<author/>", "file"],
  ])("the header %s gives the author %s", async (author, expected) => {
    const { texts } = await readFile("file_title.xml", createTei("<p>word</p>", { author }));
    expect(texts[0]).toMatchObject({ author: expected, metadata: { title: "Headertitle" } });
  });

  test("each text of a teiCorpus has its own author", async () => {
    const createMember = (author, word) =>
      createTei(`<p>${word}</p>`, { author: `<author>${author}</author>` }).replace(/<\?.*\?>/, "");
    const { texts, words } = await readFile(
      "all.xml",
      `<teiCorpus><teiHeader/>${createMember("A", "x")}${createMember("B", "y")}</teiCorpus>`,
    );
    expect([texts.map(({ author }) => author), words]).toEqual([
      ["A", "B"],
      ["x", "y"],
    ]);
  });
});

test.each([
  [
    "DocBook 5",
    "a.xml",
    `<book><info><author>No</author><legalnotice><para>No</para></legalnotice></info><chapter><title>One</title>
     <para><phrase>t</phrase>wo<footnote><para>No</para></footnote><indexterm>No</indexterm></para></chapter></book>`,
  ],
  [
    "DocBook 4",
    "a.dbk",
    "<article><articleinfo>No</articleinfo><sect1><sect1info>No</sect1info>One<para>two</para></sect1></article>",
  ],
  [
    "FictionBook",
    "a.fb2",
    `<FictionBook><stylesheet>No</stylesheet><description><title-info>No</title-info></description>
     <body><p>One<a type="note">No</a></p><p><style name="x">t</style>wo</p></body><body name="notes"><p>No</p></body>
     <binary id="cover.jpg">Tm8gbm8gbm8=</binary></FictionBook>`,
  ],
  [
    "OpenDocument",
    "a.xml",
    "<o:document><o:meta>No</o:meta><t:p>One</t:p><o:binary-data>Tm8=</o:binary-data>two</o:document>",
  ],
  ["other XML", "a.xml", "<review><metadata>No</metadata><description>One</description><info>two</info></review>"],
])("%s loses its metadata, notes and embedded files", async (_, name, xml) => {
  expect(await readWords(name, xml)).toBe("One two");
});

test("HTML need not be well formed", async () => {
  const page =
    '<title>No</title><p>one<p><B>t</B>wo<br>three<td>four<span class="pagenum">ix</span></p></div><nav>menu</nav><a hre';
  expect(await readWords("a.html", page)).toBe("one two three four");
  expect(await readWords("a.html", createHtml("<h1>one</h1><p>two</p>"), { elements: "p" })).toBe("two");
});

test("Word's line breaks and tabs end words, and its deletions and field codes are not text", async () => {
  const runs =
    "<w:t>one</w:t><w:br/><w:t>two</w:t><w:tab/><w:t>x</w:t><w:noBreakHyphen/><w:t>ray</w:t><w:instrText>PAGE</w:instrText>";
  expect(
    await readWords(
      "a.docx",
      createDocx(`<w:p><w:r>${runs}</w:r><w:del><w:r><w:delText>no</w:delText></w:r></w:del></w:p>`),
    ),
  ).toBe("one two x-ray");
});

test("an EPUB is read in the order of its spine, without its notes", async () => {
  const chapters = ['<p>one</p><aside epub:type="footnote">note</aside>', "<p>two</p>"];
  expect(await readWords("a.epub", createEpub(chapters))).toBe("one two");
  const encryptionFiles = { "META-INF/encryption.xml": '<e><CipherReference URI="book/text/chapter%200.xhtml"/></e>' };
  await expect(readWords("a.epub", createEpub(chapters, encryptionFiles))).rejects.toThrow("locked by DRM");
});

test("a PDF loses its running heads, page numbers and line-end hyphens, but not those of compounds", async () => {
  const bodies = [["a well-known won-"], ["der is well-", "known to Anglo-", "Saxons"], ["too"]];
  const pages = bodies.map((lines, page) => ["RUNNING HEAD", ...lines, String(page + 1)]);
  expect(await readWords("a.pdf", createPdf(pages))).toBe("a well-known wonder is well-known to Anglo-Saxons too");
});

describe("a PDF", () => {
  const pages = [["one two", "three"], ["four five"]];
  const createDeflatedPdf = (editData, level) =>
    createPdf(pages, {
      filter: "/Filter /FlateDecode",
      encode: (stream) => editData(deflateSync(stream, { level }).toString("latin1")),
    });

  test("is read if its streams are compressed, with or without their checksums", async () => {
    for (const editData of [(data) => data, (data) => data.slice(0, -4)])
      expect(await readWords("a.pdf", createDeflatedPdf(editData, 6))).toBe("one two three four five");
  });

  test("is rejected if a corrupt stream would give other words", async () => {
    const file = createDeflatedPdf((data) => data.replace("five", "fine"), 0);
    await expect(readWords("a.pdf", file)).rejects.toThrow("compressed data are corrupt");
  });

  test("is rejected for a corrupt stream that follows the word stream", async () => {
    const file = createPdf(pages, {
      filter: "/Title (Mainstream)\n/Filter /FlateDecode",
      encode: (stream) => deflateSync(stream, { level: 0 }).toString("latin1").replace("five", "fine"),
    });
    await expect(readWords("a.pdf", file)).rejects.toThrow("compressed data are corrupt");
  });

  // An attached file's streams cannot be decompressed if it is encrypted, or is in the stored blocks of a compressed stream.
  const attachment = createDeflatedPdf(() => "not deflated", 6).toString("latin1");
  test.each([
    ["an empty stream", "<< /Length 0 /Filter /FlateDecode >>\r\nstream\r\n\r\nendstream"],
    ["an attached PDF", `<< /Type /EmbeddedFile /Length ${attachment.length} >>\nstream\n${attachment}\nendstream`],
  ])("is read if it has %s", async (_, object) => {
    const file = createDeflatedPdf((data) => data, 6).toString("latin1");
    const addedObject = `99 0 obj\n${object}\nendobj\n`;
    const editedFile = file
      .replace("xref\n", `${addedObject}xref\n`)
      .replace(/\d+(?=\n%%EOF\n$)/, (offset) => +offset + addedObject.length);
    expect(await readWords("a.pdf", Buffer.from(editedFile, "latin1"))).toBe("one two three four five");
  });

  test("is rejected if the text in one of its fonts would be lost", async () => {
    const font = `/F2 << /Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /90ms-RKSJ-H /DescendantFonts [<< /Type /Font
      /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>] >>`;
    const createPdfWithFont = (encode) =>
      Buffer.from(createPdf(pages, { encode }).toString("latin1").replaceAll("/F1 3 0 R", `$& ${font}`), "latin1");
    const fileUsingFont = createPdfWithFont((stream) => stream.replace("ET", "/F2 8 Tf <944c82c5> Tj ET"));
    await expect(readWords("a.pdf", fileUsingFont)).rejects.toThrow("no map to Unicode");
    expect(await readWords("a.pdf", createPdfWithFont())).toBe("one two three four five");
  });
});

describe("long markup", () => {
  // The markup is decoded in about ten chunks of 16 KiB.
  const repeatCount = 2400;
  const unit = '<p n="a > b">gr&#246;ß<!-- <x>\n --><i>er</i> <![CDATA[𐌰<ü>]]></p>\n';
  const expected = Array(repeatCount).fill("größer 𐌰 ü").join(" ");

  test.each(["xml", "html"])("in %s is read the same wherever its chunks end", async (extension) => {
    for (let shift = 0; shift < unit.length; shift += 9) {
      const words = await readWords(`a.${extension}`, `<div>${" ".repeat(shift)}${unit.repeat(repeatCount)}</div>`);
      expect(words === expected, `shift ${shift}`).toBe(true);
    }
  });

  test.each(["</q>", "&nothing;", "<p a=b/>"])("has the line of the error %s reported", async (invalidMarkup) => {
    const xml = `<div>${unit.repeat(repeatCount)}${invalidMarkup}\n${unit.repeat(repeatCount)}</div>`;
    await expect(readWords("a.xml", xml)).rejects.toThrow(`line ${2 * repeatCount + 1} is not well-formed`);
  });

  test("does not free the caller's bytes", async () => {
    const body = `<w:document><w:p><w:t>${"word ".repeat(1e5)}</w:t></w:p></w:document>`;
    const files = { "a.docx": createZip({ "word/document.xml": body }, { level: 0 }), "a.xml": Buffer.from(body) };
    for (const [file, content] of Object.entries(files)) {
      const { length } = content;
      const [document] = await readDocuments(createByteSource(file, content));
      expect([splitWords(document).length, content.length]).toEqual([1e5, length]);
    }
  });
});

describe("a hyphen at the end of a line", () => {
  test.each([
    [
      "follows the more frequent spelling",
      "to-day to-day today to-\nday some-one someone someone some-\none",
      /to-day some.* someone$/,
    ],
    ["is found within a longer compound", "mother-in-law mother-\nin won-\nder", /mother-in wonder$/],
    ["is kept in a word that has another", "son-in-\nlaw out-\nof-doors won-\nder", /^son-in-law out-of-doors wonder$/],
    ["is kept after a component that usually has one", "half-dead half-\nasleep won-\nder", /half-asleep wonder$/],
    [
      "is removed after a component that usually has none",
      "over do come look overdo overcome over-ripe over-\nlook",
      /overlook$/,
    ],
    ["is kept if the typesetter breaks no words", "a-b c-d e-f drawing-\nroom", /drawing-room$/],
    ["is removed if it is soft", "well-known a-b c-d well\u00AD\nknown", /wellknown$/],
    ["is removed twice in one word", "won-\nder-\nful", /^wonderful$/],
  ])("%s", (_, text, expected) => expect(rejoinHyphenatedWords(text)).toMatch(expected));
});

describe("tagged texts", () => {
  const rows = [
    "1 Gingen gehen VERB VVFIN",
    "2-3 zum _ _ _",
    "2 zu zu ADP APPR",
    "3 dem der DET ART",
    "3.1 leer leer X X",
    "4 Ufer Ufer NOUN NN",
  ];
  const conllu = `# sent_id = 1\n${rows.map((row) => `${row} _ _ _ _ _\n`.replaceAll(" ", "\t")).join("")}\n`;
  const vertical = "<s>\nThe\tDT\tthe\nsnarks\tNNS\t<unknown>\nwere\tVBD\tbe\nlying\tVVG\tlie|lay\n</s>\n";

  test.each([
    ["a.conllu", {}, "Gingen zum Ufer", conllu],
    ["a.conllu", { layer: "lemma" }, "gehen zu der Ufer", conllu],
    ["a.conllu", { layer: "tag" }, "VERB ADP DET NOUN", conllu],
    ["a.txt", { layer: "xpos" }, "VVFIN APPR ART NN", conllu],
    ["a.conllu", { pos: "adp,ART" }, "zu dem", conllu],
    ["a.conllu", {}, "Gingenzum Ufer", conllu.replace("_\n", "SpaceAfter=No \n")],
    ["a.vrt", { layer: "lemma" }, "the snarks be lie", vertical],
    ["a.vrt", { layer: "tag", pos: "V*" }, "VBD VVG", vertical],
  ])("%s with %o gives %s", async (name, options, words, content) => {
    expect(await readWords(name, content, options)).toBe(words);
  });

  test.each(["\n", "\r\n", "\r"])(
    "a long file with %j after its lines keeps its spacing and its line numbers",
    async (lineEnding) => {
      const sentence = conllu.replace("NN\t_\t_\t_\t_\t_", "NN\t_\t_\t_\t_\tGloss=bank|SpaceAfter=No");
      const longText = sentence.repeat(1000).replaceAll("\n", lineEnding);
      expect((await readWords("a.conllu", longText.trimEnd())) === "Gingen zum Ufer".repeat(1000)).toBe(true);
      await expect(readWords("a.conllu", `${longText}1-${"\t_".repeat(9)}`)).rejects.toThrow(
        "line 8001 is not CoNLL-U",
      );
    },
  );

  test.each([
    ["a.vrt", {}, "café rock-like", "caf&#233;\tNN\tx\n&amp;\tCC\tx\nrock\tNN\tx\n<g/>\n-like\tJJ\tx\n"],
    ["a.vrt", { layer: "lemma" }, "do not", "do\tV\tdo\n<g/>\nn't\tRB\tnot\n"],
    ["a.vrt", {}, "Owls sleep", "<text>\n  <s>\nOwls\nsleep\n  </s>\n</text>\n"],
    ["a.vrt", { layer: "tag" }, "NNS VB", "Owls\towl\tNNS\nsleep\tsleep\tVB\n"],
    ["a.vrt", { layer: "lemma" }, "owl", "<!-- #vrt positional-attributes: word ref pos lemma -->\nOwls\t1\tN\towl\n"],
    ["a.conllup", { layer: "tag" }, "SYM NOUN", "# global.columns = FORM NE UPOS\n#\tO\tSYM\nOwls\tO\tNOUN\n"],
    ["a.txt", {}, "Owlsleep", "# global.columns = ID MISC FORM\n1\tSpaceAfter=No\tOwl\n2\t_\tsleep\n"],
  ])("the markup and columns of %s with %o give %s", async (name, options, words, content) => {
    expect(await readWords(name, content, options)).toBe(words);
  });

  const createSentence = (form) => `1\t${form}${"\t_".repeat(8)}\n\n`;
  const documents = `# newdoc id = x\n# meta::author = Ann & Co\n${createSentence("owls")}# newdoc id = y\n# author = Bob\n${createSentence("bats")}`;

  test.each([
    ["a.conllu", documents],
    ["a.conllu", documents.replaceAll("\n", "\r")],
    [
      "a.vrt",
      `<text>\n<doc id="x" author="Ann &amp; Co">\nowls\tN\n</doc>\n<doc author = 'Bob' id=y>\nbats\tN\n</doc>\n`,
    ],
  ])("each document of %s is a text with its own fields", async (name, content) => {
    const { texts, words } = await readFile(name, content);
    expect(texts.map((text, index) => `${text.name}|${text.author}|${words[index]}`)).toEqual([
      "x|Ann & Co|owls",
      "y|Bob|bats",
    ]);
  });

  test("documents without authors stay one text if the file's name is their only label", async () => {
    const content = documents.replace(/.*author.*\n/g, "");
    const { texts, words } = await readCorpus(
      createTempDirectory({ "ann_a.conllu": content, "bob_b.conllu": content }),
    );
    expect([texts.map(({ author }) => author), words[0]]).toEqual([["ann", "bob"], "owls bats"]);
  });

  test("a layer that is empty throughout is rejected", async () => {
    await expect(readWords("a.vrt", "The\tDT\n", { layer: "lemma" })).rejects.toThrow("its lemma column is empty");
  });

  test("a text without tags cannot be filtered by them", async () => {
    await expect(readWords("a.txt", "plain words", { pos: "DET" })).rejects.toThrow(
      "a.txt: it is not tagged, and `pos` needs",
    );
  });
});

describe("a text per row", () => {
  test("rows are named by their id and labeled by their other columns", async () => {
    const csv =
      '\uFEFFLetters;;;\r\n;;;\r\nID;Author;year;Text\r\nx;Ann;1801;"one; two\r\nthree"\r\ny;Bob;1802;four\r\n';
    const { texts, words, sources } = await readFile("letters.csv", csv);
    expect(texts.map(({ name, author, metadata }) => [name, author, metadata.year])).toEqual([
      ["x", "Ann", "1801"],
      ["y", "Bob", "1802"],
    ]);
    expect([words, sources]).toEqual([["one two three", "four"], [LabelSource.TextRow]]);
  });

  test("the semicolons and tabs of a text are not detected as delimiters", async () => {
    const { words } = await readFile("a.csv", `id,text\nx,"${"one; two\tthree\n".repeat(5)}"\n`);
    expect(words).toEqual(["one two three ".repeat(5).trim()]);
  });

  test("a field may be named constructor", async () => {
    const { words } = await readFile("a.jsonl", '{"text":"one two","constructor":"Brunel"}\n');
    expect(words).toEqual(["one two"]);
  });

  test("another column can contain the text", async () => {
    const lines = '{"post":"one","by":"a"}\n\n{"post":"two","by":"b"}\n';
    await expect(readFile("a.jsonl", lines)).rejects.toThrow("Set `textColumn` to post or by");
    const { texts } = await readFile("a.jsonl", lines, { textColumn: "post", label: "by" });
    expect(texts.map(({ name, author }) => name + author)).toEqual(["1a", "2b"]);
  });
});
