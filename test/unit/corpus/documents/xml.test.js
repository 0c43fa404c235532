import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { count } from "../../../../src/api/index.ts";
import { createTei, createZip } from "../../../support/file-formats.js";
import { createTempDirectory } from "../../../support/run.js";
import { readCorpus, readFile, readWords } from "../support.js";

const TEI_NAMESPACE = "http://www.tei-c.org/ns/1.0";
const createInclude = (attributes, content = "") =>
  `<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" ${attributes}>${content}</xi:include>`;

describe("well-formed XML", () => {
  test.each([
    ["<a n = '1' m\n=\n\"2\" >one two</a\n>"],
    ['<роман глава="1"><段落>one</段落><𐌰 𐌱="x">two</𐌰></роман>'],
    ["<?pi a > b ?><a>one <?pi <b> ?><!-- & < --> two</a><!-- end -->"],
    ['<!DOCTYPE a [<!-- ]> " --><!ATTLIST a n CDATA "]>"><!ENTITY e "two">]><a>one &e;</a>'],
    [`<!DOCTYPE a [<!ENTITY q 'say "no"'><!ENTITY n "">]><a n="&q;&n;">o&n;ne two</a>`],
    [`<!DOCTYPE a [<!ENTITY % p "<!ENTITY e 'two'>">%p;<!ENTITY e "no">]><a>one &e;</a>`],
    ['<!DOCTYPE a [<!ENTITY e "&#60;note>no&#60;/note>&#38;#60;two">]><a>one&e;</a>'],
    ['<!DOCTYPE a [<!ENTITY two "no">]><a>one <![CDATA[&two;]]></a>'],
  ])("%j is read", async (xml) => {
    expect(await readWords("a.xml", xml)).toBe("one two");
  });

  test("gives the same words under any spelling of its syntax", async () => {
    const space = fc.constantFrom("", " ", "\n", "\r\n\t");
    const spellings = fc.tuple(space, space, fc.constantFrom("'", '"'), fc.constantFrom("", "t:", "тэ:"));
    await fc.assert(
      fc.property(spellings, async ([before, after, quote, prefix]) => {
        const assign = (name, value) => ` ${name}${before}=${after}${quote}${value}${quote}${after}`;
        const namespace = assign(prefix ? `xmlns:${prefix.slice(0, -1)}` : "xmlns", TEI_NAMESPACE);
        const xml = `<${prefix}div${namespace}>won-<${prefix}lb${assign("break", "no")}/>d<${prefix}unclear>er</${prefix}unclear${before}></${prefix}div>`;
        expect(await readWords("a.xml", xml)).toBe("wonder");
      }),
      { numRuns: 30 },
    );
  });

  test("may use the entities of a DTD that is not available", async () => {
    const doctype = '<!DOCTYPE TEI PUBLIC "-//TEI//EN" "http://example.invalid/tei.dtd">';
    const author = "<author>Poeta</author>&funder;";
    expect(await readFile("a.xml", createTei("<p>C&aelig;sar</p>", { doctype, author }))).toMatchObject({
      words: ["Cæsar"],
      notices: [],
    });
    expect(await readFile("a.xml", createTei("<p>ro&ligature;sa</p>", { doctype }))).toMatchObject({
      words: ["rosa"],
      notices: ["Read without &ligature;, as the DTD is not in the corpus: a.xml."],
    });
  });
});

describe("XML that is not well-formed", () => {
  test("is read if a bare & or < can only be text", async () => {
    const xml = '\n<?xml version="1.0"?><a href="x?a&b">tea & cake <3 AT&T &amp; <![CDATA[b&c]]> 1 < 2 &</a>';
    expect(await readWords("a.xml", xml)).toBe("tea cake AT T b c");
  });

  test.each([
    ["<a>one</a>\n<a>two</a>", "line 2 is not well-formed XML (more than one root tag)"],
    ["<a>\n<b n=1>one</b> two</a>", "line 2 is not well-formed XML (unquoted attribute value)"],
    ["<a>one <grin>\n\ntwo</a>", "line 3 is not well-formed XML (unexpected close tag)"],
    ['<!DOCTYPE a [\n<!ENTITY e "one\ntwo">\n]><a>&e;\n</b>', "line 5 is not well-formed XML"],
    ["<a><p>one</p><p>two", "unclosed root tag"],
    ["<a>one &two;</a>", "&two; is not defined"],
  ])("%j needs `lenientXml`", async (xml, message) => {
    await expect(readWords("a.xml", xml)).rejects.toMatchObject({
      message: expect.stringContaining(message),
      option: "lenientXml",
    });
    expect(await readWords("a.xml", xml, { lenientXml: true })).toMatch(/^one\b.*two/);
  });

  test("is rejected for a recursive entity", async () => {
    await expect(readWords("a.xml", '<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>')).rejects.toThrow(
      "entities expand past the limit",
    );
  });
});

test.each([
  ["<app>\n<rdg>no</rdg>\n<rdgGrp><rdg>no</rdg><lem>b</lem></rdgGrp><note>no</note></app>", "b"],
  ["<app><rdgGrp><rdg>b</rdg><rdg>no</rdg></rdgGrp><rdg>no</rdg></app>", "b"],
  ["<app><lem/><rdg>no</rdg></app>b", "b"],
  ["<app><lem>b <app><lem>c</lem><rdg>no</rdg></app></lem><rdg>no</rdg></app>", "b c"],
  ['<anchor xml:id="x"/>b <app from="#x"><lem>b</lem><rdg>no</rdg></app>', "b"],
  ['b <app loc="1"><rdg>no</rdg></app><listApp><app><lem>no</lem></app></listApp>', "b"],
  ["<choice><sic>b</sic><orig>no</orig></choice> <choice><unclear>c</unclear><unclear>no</unclear></choice>", "b c"],
  ["<choice><sic>no</sic><choice><orig>no</orig><reg>b</reg></choice></choice>", "b"],
  ["ga<subst>\n <del>d</del>\n <add>t</add>\n</subst>e", "gate"],
  ['ga<mod type="subst">\n <del>d</del>\n <add>t</add>\n</mod>e', "gate"],
  ["<said>b</said><said>c</said> <forename>d</forename><surname>e</surname>s", "b c d es"],
  ["<restore><hi><del>b <del>no</del></del></hi></restore>", "b"],
  ["<restore><subst><del>b</del><add>no</add></subst></restore>", "b"],
  ["<del>no <restore>b</restore> no</del>", "b"],
  ['b <delSpan spanTo="#x"/>no</p><p>no <seg xml:id="x">no</seg> c', "b c"],
  ["<expan>dom<am>s</am><ex>inus</ex></expan> <abbr>M<am>r</am></abbr> b<surplus>b</surplus>", "dominus Mr b"],
  ["<expan>dom<am>s</am><ex>inus</ex></expan> b<surplus>b</surplus>", "doms bb", { choice: "original" }],
  ['<sic corr="b">no</sic> <reg orig="no">c</reg>', "b c"],
  ['<sic corr="no">b</sic> <reg orig="c">no</reg>', "b c", { choice: "original" }],
  ["b <metamark>no</metamark><interp>no</interp><cit><quote>c</quote><bibl>no</bibl></cit>d", "b c d"],
  ['</p><div type="edition">b</div><div type="translation">no</div><p>', "b"],
  ['</p><div type="translation">b</div><div type="apparatus">no</div><p>', "b"],
  ['ga-\n<milestone unit="line" break="no"/>te<milestone break="yes"/>b', "gate b"],
  ["<w>ga-\n <lb/>\n te</w><w><lb/>b<lb/></w><w>\n <m>un</m>\n <m>do</m>\n</w>", "gate b undo"],
  [
    '<w part="I">ga-</w><lb/><w part="M">t</w><lb/><w part="F">e</w> <w part="I">b</w><gap/><w part="F">c</w>',
    "gate b c",
  ],
  ["<l>the gar-</l>\n<l>den gate</l><l>opens</l>", "the garden gate opens"],
  ["gar¬<lb/>\nden gar\u00AD<lb/>den gar-\n<pb/><fw>no</fw><lb/>den", "garden garden garden"],
  [
    "well-known well-<lb/>known Anglo-<lb/>Saxon b--<lb/>c Ein-<lb/>und",
    "well-known well-known Anglo-Saxon b c Ein und",
  ],
])("the TEI %j reads %s", async (content, words, options = {}) => {
  expect(await readWords("a.xml", createTei(`<p>${content}</p>`), options)).toBe(words);
});

test("a deleted span must end", async () => {
  await expect(readWords("a.xml", createTei('<p>a <delSpan spanTo="#x"/>b</p>'))).rejects.toThrow('ends at "x"');
});

describe("the author of a TEI text", () => {
  const createHeader = (author) => `<teiHeader><fileDesc><titleStmt>${author}</titleStmt></fileDesc></teiHeader>`;
  const createMember = (author, content) => `<TEI>${createHeader(author)}${content}</TEI>`;

  test.each([
    ...["Anon.", "[Anonymous]", "Unknown author", "Unbekannt", "Anonyme", "N.N.", "?", "Anonymous, 14th cent."].map(
      (name) => [name, null],
    ),
    ...[
      ", b. 1570",
      ", ca. 1570-1625.",
      " (fl. 1600)",
      ", 1564?-1616, author.",
      " 1570–1625",
      " 1570 - 1625",
      ", 70 B.C.-19 B.C.",
      ", active 17th century",
      " [1570-1625]",
      ".",
    ].map((suffix) => [`Vale, Iris${suffix}`, "Vale, Iris"]),
    ...["Vale, I.", "Vale, Iris, Mrs.", "Vale, John, 2nd Earl", "Scribe 123", "Ananias"].map((name) => [name, name]),
    ["<choice><orig>I. Uale</orig><reg>Iris Vale</reg></choice>", "Iris Vale"],
    ['<name xml:lang="en">Iris Vale</name><name xml:lang="de">Iris Tal</name>', "Iris Vale"],
    ['<name type="forename">Iris</name><name type="surname">V<hi>ale</hi></name>', "Iris Vale"],
    ['Iris Vale</author><author role="trl">No</author><author role="Editor">No</author><author>No, tr.', "Iris Vale"],
    ["Iris Vale</author><author>Translated by No", "Iris Vale"],
    ['Anonymous</author><author role="translator">No', null],
  ])("is read from %j as %j", async (content, expected) => {
    const { texts } = await readFile(
      "file_title.xml",
      createTei("<p>word</p>", { author: `<author>${content}</author>` }),
    );
    expect(texts[0].author).toBe(expected);
  });

  test("is inherited unless the text has its own, and a nested text is separate", async () => {
    const nested = createMember(
      "<author>C</author>",
      `<text>preface</text>${createMember("<author>D</author>", "<text>z</text>")}`,
    );
    const members =
      createMember("", "<text>x</text>") + createMember("<author>Anon.</author>", "<text>y</text>") + nested;
    const { texts, words } = await readFile(
      "all.xml",
      `<teiCorpus>${createHeader("<author>A</author>")}${members}</teiCorpus>`,
    );
    expect(texts.map(({ name, author }, index) => [name, author, words[index]])).toEqual([
      ["1", "A", "x"],
      ["2", null, "y"],
      ["3", "C", "preface"],
      ["4", "D", "z"],
    ]);
  });
});

describe("included files", () => {
  const doctype = '<!DOCTYPE TEI SYSTEM "../dtd/main.dtd" [<!ENTITY last SYSTEM "parts/last.xml">]>';
  const files = {
    "texts/book.xml": createTei(
      `<p>one</p>${createInclude('href="parts/a%20b.xml"', "<xi:fallback>no</xi:fallback>")}&last;`,
      { doctype },
    ),
    "texts/parts/a b.xml": `<div>t<unclear>w</unclear>o ${createInclude('href="c.txt" parse="text"')}${createInclude('href="d.xml" xpointer="x"')}</div>`,
    "texts/parts/c.txt": "three",
    "texts/parts/d.xml": iconv.encode(
      '<?xml version="1.0" encoding="koi8-r"?><div>no<p xml:id="x">четыре</p>no</div>',
      "koi8-r",
    ),
    "texts/parts/last.xml": '<?xml version="1.0"?><p>&t;ing</p><p>end</p>',
    "dtd/main.dtd": '<!ENTITY % letters SYSTEM "letters.ent"> %letters;',
    "dtd/letters.ent": '<!ENTITY t "&#254;">',
  };

  test.each([
    ["directory", () => createTempDirectory(files)],
    ["archive", () => join(createTempDirectory({ "a.zip": createZip(files) }), "a.zip")],
    ["archive in memory", () => [{ name: "a.zip", text: createZip(files) }]],
    ["files in memory", () => Object.entries(files).map(([name, content]) => ({ name, text: Buffer.from(content) }))],
  ])("are read from the corpus's %s, and only as parts", async (_, createCorpus) => {
    const { texts, features, counts } = await count(createCorpus());
    expect(texts.map(({ name }) => name)).toEqual(["texts/book"]);
    expect([features, [...counts[0]]]).toEqual(["end one three two þing четыре".split(" "), Array(6).fill(1)]);
  });

  test("are not read from outside the corpus, or from disk for a file in memory", async () => {
    const directory = createTempDirectory({ "outside.xml": "<p>outside</p>", "corpus/inside.xml": "<p>inside</p>" });
    const outsidePath = join(directory, "outside.xml");
    symlinkSync(outsidePath, join(directory, "corpus/link.xml"));
    const createBooks = (href) => [
      createTei(createInclude(`href="${href}"`)),
      createTei("&e;", { doctype: `<!DOCTYPE TEI [<!ENTITY e SYSTEM "${href}">]>` }),
    ];
    const bookPath = join(directory, "corpus/book.xml");
    for (const book of ["../outside.xml", "link.xml", outsidePath, pathToFileURL(outsidePath).href].flatMap(
      createBooks,
    )) {
      writeFileSync(bookPath, book);
      await expect(readCorpus(bookPath)).rejects.toThrow("cannot be found inside the corpus");
    }
    for (const book of createBooks("inside.xml")) {
      writeFileSync(bookPath, book);
      expect((await readCorpus(bookPath)).words).toEqual(["inside"]);
      await expect(readCorpus([{ name: bookPath, text: Buffer.from(book) }])).rejects.toThrow("cannot be found");
    }
    await expect(readCorpus([{ name: "a.zip", text: createZip({ "b.zip": createZip(files) }) }])).rejects.toThrow(
      "opened only for",
    );
  });

  test("may be missing if they have a fallback, are in the header, or `lenientXml` is set", async () => {
    const [include, fallback] = ["", "<xi:fallback>two</xi:fallback>"].map((content) =>
      createInclude('href="x.xml"', content),
    );
    expect(await readWords("a.xml", createTei(`one ${fallback}`, { author: include }))).toBe("one two");
    expect(await readFile("a.xml", createTei(`one ${include}`), { lenientXml: true })).toMatchObject({
      words: ["one"],
      notices: ["Read without included files that are missing: a.xml."],
    });
  });

  test("may not form a cycle", async () => {
    await expect(readFile("a.xml", `<a>${createInclude('href="a.xml"')}</a>`)).rejects.toThrow("form a cycle");
  });

  test("keep their names if they are the members of a corpus", async () => {
    const corpusFiles = {
      "all.xml": `<teiCorpus><teiHeader/>${createInclude('href="x.xml"')}</teiCorpus>`,
      "x.xml": createTei("word"),
    };
    expect((await count(createTempDirectory(corpusFiles))).texts.map(({ name }) => name)).toEqual(["x"]);
  });
});
