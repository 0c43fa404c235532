import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  createDocx,
  createDocxFromText,
  createEpub,
  createEpubFiles,
  createHtml,
  createZip,
} from "../../../support/file-formats.js";
import { createTempDirectory } from "../../../support/run.js";
import { readCorpus, readWords } from "../support.js";

describe("DOCX", () => {
  const createRun = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
  const createParagraph = (content, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${content}</w:p>`;
  const createFieldMark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
  const createControl = (property, content) =>
    `<w:sdt><w:sdtPr>${property}</w:sdtPr><w:sdtContent>${content}</w:sdtContent></w:sdt>`;
  const createRelationships = (type, target) =>
    `<Relationships><Relationship Id="r1" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/${type}" Target="${target}"/></Relationships>`;
  const [one, two, no] = ["one ", "two ", "no "].map((text) => createRun(text));
  const styleParts = {
    "word/_rels/document.xml.rels": createRelationships("styles", "styles.xml"),
    "word/styles.xml": `<w:styles><w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>
      <w:style w:styleId="Note"><w:basedOn w:val="Hidden"/></w:style></w:styles>`,
  };

  test.each([
    ["hidden runs", createParagraph(one + createRun("no", "<w:vanish/>") + createRun("two", '<w:vanish w:val="0"/>'))],
    [
      "hidden styles",
      createParagraph(one + createRun("no", '<w:rStyle w:val="Note"/>') + two) +
        createParagraph(no, '<w:pStyle w:val="Hidden"/>'),
    ],
    [
      "former properties",
      createParagraph(one + createRun("two", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")),
    ],
    [
      "hidden paragraph marks",
      createParagraph(one + createRun("t"), "<w:rPr><w:vanish/></w:rPr>") + createParagraph(createRun("wo")),
    ],
    ["placeholders", createParagraph(createControl("", one) + createControl("<w:showingPlcHdr/>", no) + two)],
    [
      "its table of contents",
      createParagraph(no, '<w:pStyle w:val="TOC1"/>') +
        createControl(
          '<w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj>',
          createParagraph(no),
        ) +
        createParagraph(one + two),
    ],
    ["equations", createParagraph(`${createRun("one")}<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>${two}`)],
    [
      "deleted paragraph marks",
      createParagraph(one + createRun("t"), "<w:rPr><w:del/></w:rPr>") +
        createParagraph(createRun("wo"), "<w:tabs><w:tab/></w:tabs>"),
    ],
    [
      "deleted rows",
      `<w:tbl><w:tr><w:trPr><w:del/></w:trPr>${createParagraph(no)}</w:tr></w:tbl>${createParagraph(one + two)}`,
    ],
    [
      "field instructions",
      createParagraph(one + createFieldMark("begin") + no + createFieldMark("separate") + two + createFieldMark("end")),
    ],
    [
      "the marks of notes",
      createParagraph(`${one}<w:r><w:footnoteReference w:customMarkFollows="1"/><w:t>a</w:t></w:r>${two}`),
    ],
  ])("is read without %s", async (_, body) => {
    expect(await readWords("a.docx", createDocx(body, styleParts))).toBe("one two");
  });

  test("has its main part where the relationship says", async () => {
    const createPackage = (xml) =>
      createZip({ "_rels/.rels": createRelationships("officeDocument", "/Text/body.xml"), "text/body.xml": xml });
    expect(await readWords("a.docx", createPackage(`<w:document>${createParagraph(one)}</w:document>`))).toBe("one");
    await expect(readWords("a.docx", createPackage("<workbook/>"))).rejects.toThrow("not a Word document");
  });

  test("includes its embedded documents in place", async () => {
    const embedFile = (name, content) =>
      createDocx(`${createParagraph(one)}<w:altChunk r:id="r1"/>${createParagraph(one)}`, {
        "word/_rels/document.xml.rels": createRelationships("aFChunk", name),
        [`word/${name}`]: content,
      });
    for (const [name, content] of Object.entries({
      "a.htm": createHtml("two"),
      "a.txt": "two",
      "a.docx": createDocxFromText("two"),
    }))
      expect(await readWords("a.docx", embedFile(name, content))).toBe("one two one");
    for (const [name, content] of Object.entries({ "a.rtf": "{\\rtf1 two}", "a.mht": "MIME-Version: 1.0\n\ntwo" }))
      await expect(readWords("a.docx", embedFile(name, content))).rejects.toThrow(`embedded file word/${name}`);
  });
});

describe("EPUB", () => {
  test.each([
    ["toc", "<p>Contents</p>", "two"],
    ["title-page", "<h1>Title</h1><p>by Author</p>", "two"],
    ["notes", "<p>A note</p>", "two"],
    ["toc", '<ul class="toc"><li>First</li></ul><h1>One</h1>', "One two"],
    ["toc", '<h1>Contents</h1><p><a href="#a">First</a> part</p><a href="#b">Last</a><p>one</p>', "one two"],
    ["title-page", `<h1>Title</h1><p>${"one ".repeat(1100)}</p>`, `${"one ".repeat(1100)}two`],
  ])("keeps the text that follows the guide's %s in one file (%#)", async (type, firstChapter, words) => {
    const guide = `<reference type="${type}" href="./text/chapter 0.xhtml"/><reference type="toc" href="text/chapter%201.xhtml#list"/>`;
    const chapters = [firstChapter, '<p>two<a class="footnote-ref">a</a></p><div class="footnotes end">note</div>'];
    expect(await readWords("a.epub", createEpub(chapters, {}, guide))).toBe(words);
  });

  test("has the path of its package as a URL", async () => {
    const container = `<container><rootfile full-path="a.pdf" media-type="application/pdf"/><rootfile full-path = "b%6Fok/content.opf"/></container>`;
    expect(await readWords("a.epub", createEpub(["one"], { "META-INF/container.xml": container }))).toBe("one");
  });

  test("may be a directory, on disk or in an archive", async () => {
    const bookFiles = Object.entries(createEpubFiles(["one", "two"], { "book/style.css": "p {}" }));
    const files = {
      "b.txt": "word",
      ...Object.fromEntries(bookFiles.map(([name, content]) => [`a.epub/${name}`, content])),
    };
    const directory = createTempDirectory(files);
    for (const input of [directory, [{ name: "all.zip", text: createZip(files) }]])
      expect(await readCorpus(input)).toMatchObject({
        texts: [{ name: "a" }, { name: "b" }],
        words: ["one two", "word"],
        notices: [],
      });
    expect(await readCorpus(join(directory, "a.epub"))).toMatchObject({ texts: [{ name: "a" }], words: ["one two"] });
  });
});
