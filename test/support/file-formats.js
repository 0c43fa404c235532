// Writes a passage in each input format. Each writer follows the format's specification, not the reader in src/.
import { strToU8, zipSync } from "fflate";

export const escapeXml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const wrapLines = (text, tag) =>
  text
    .split("\n")
    .map((line) => `<${tag}>${escapeXml(line)}</${tag}>`)
    .join("");

export function createZip(files, options) {
  const toBytes = (content) => (typeof content === "string" ? strToU8(content) : content);
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, toBytes(content)])), options);
}

export function createTei(body, { author = "<author>Headerauthor, Anne (1800-1850)</author>", doctype = "" } = {}) {
  return `<?xml version="1.0" encoding="UTF-8"?>${doctype}
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader><fileDesc><titleStmt><title>Headertitle</title>${author}</titleStmt>
    <sourceDesc><bibl><author>Sourceauthor</author></bibl></sourceDesc></fileDesc></teiHeader>
  <text><front><p>Frontmatter</p></front><body>${body}</body><back><p>Backmatter</p></back></text>
</TEI>`;
}

export const createHtml = (body) =>
  `<!DOCTYPE html><html><head><title>Pagetitle</title><style>p { color: red }</style></head><body>${body}<script>if (a < b) run()</script></body></html>`;

export function createDocx(body, extraFiles = {}) {
  return createZip({
    "[Content_Types].xml": "<Types/>",
    "word/document.xml": `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
    "word/footnotes.xml": "<w:footnotes><w:t>Footnote</w:t></w:footnotes>",
    ...extraFiles,
  });
}

/** Word splits text into runs anywhere, even inside words. */
export const createDocxFromText = (text) =>
  createDocx(
    text
      .split("\n")
      .map((line) =>
        (line.match(/.{1,37}/gu) ?? []).map((run) => `<w:r><w:t xml:space="preserve">${escapeXml(run)}</w:t></w:r>`),
      )
      .map((runs) => `<w:p>${runs.join("")}</w:p>`)
      .join("\n"),
  );

export function createEpubFiles(chapters, extraFiles = {}, guide = "") {
  const items = chapters.map(
    (_, index) => `<item id="c${index}" href="text/chapter%20${index}.xhtml" media-type="application/xhtml+xml"/>`,
  );
  return {
    mimetype: "application/epub+zip",
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book/content.opf"/></rootfiles></container>',
    "book/content.opf": `<package><manifest><item id="nav" href="nav.xhtml" properties="nav"/>${items.toReversed().join("")}</manifest>
      <spine><itemref idref="nav"/>${chapters.map((_, index) => `<itemref idref="c${index}"/>`).join("")}</spine><guide>${guide}</guide></package>`,
    "book/nav.xhtml": createHtml("<p>Contents</p>"),
    ...Object.fromEntries(chapters.map((body, index) => [`book/text/chapter ${index}.xhtml`, createHtml(body)])),
    ...extraFiles,
  };
}

export const createEpub = (...parameters) => createZip(createEpubFiles(...parameters));

/** `pages` is an array of arrays of lines, in Latin-1. */
export function createPdf(pages, { filter = "", encode = (stream) => stream } = {}) {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, page) => `${4 + 2 * page} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ...pages.flatMap((lines, page) => {
      const stream = encode(
        `BT /F1 8 Tf 12 TL 30 800 Td ${lines.map((line) => `(${line.replace(/[()\\]/g, "\\$&")}) Tj T*`).join(" ")} ET`,
      );
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F1 3 0 R >> >> /Contents ${5 + 2 * page} 0 R >>`,
        `<< /Length ${stream.length} ${filter}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  const offsets = objects.map((object, index) => {
    const offset = file.length;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, "0")} 00000 n \n`;
  });
  const objectCount = objects.length + 1;
  const xrefTable = `xref\n0 ${objectCount}\n0000000000 65535 f \n${offsets.join("")}`;
  return Buffer.from(
    `${file}${xrefTable}trailer\n<< /Size ${objectCount} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`,
    "latin1",
  );
}

const splitTokens = (line) => line.match(/[\p{L}\p{M}\u200C]+|\S/gu) ?? [];

export const createConllu = (text) =>
  text
    .split("\n")
    .map((line) => splitTokens(line).map((form, index) => `${index + 1}\t${form}\tlemma\tX\t_\t_\t0\tdep\t_\t_\n`))
    .map((lines) => `# text = Comment\n${lines.join("")}\n`)
    .join("");

export const createVertical = (text) =>
  `<s>\n${splitTokens(text)
    .map((form) => `${form}\tNN\tlemma\n`)
    .join("")}</s>\n`;

export const addGutenbergBoilerplate = (text) =>
  `The Project Gutenberg eBook of Headertitle\n\n*** START OF THE PROJECT GUTENBERG EBOOK HEADERTITLE ***\n\nProduced by Transcribers\n\n${text}\n\nEnd of the Project Gutenberg EBook of Headertitle\n\n*** END OF THE PROJECT GUTENBERG EBOOK HEADERTITLE ***\nLicence words`;

export const quoteCell = (cell) => `"${cell.replaceAll('"', '""')}"`;

export function createXlsx(rows) {
  const formatCell = (value, column, row) => {
    const reference = `r="${String.fromCharCode(65 + column)}${row + 1}"`;
    return typeof value === "number"
      ? `<c ${reference}><v>${value}</v></c>`
      : `<c ${reference} t="inlineStr"><is><t>${escapeXml(value)}</t></is></c>`;
  };
  const sheetRows = rows.map(
    (cells, row) =>
      `<row r="${row + 1}">${cells.map((value, column) => formatCell(value, column, row)).join("")}</row>`,
  );
  const mainNamespace = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const relationsUri = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  return createZip({
    "[Content_Types].xml": "<Types/>",
    "xl/workbook.xml": `<workbook ${mainNamespace} xmlns:r="${relationsUri}"><sheets><sheet name="One" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="rId1" Type="${relationsUri}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    "xl/worksheets/sheet1.xml": `<worksheet ${mainNamespace}><sheetData>${sheetRows.join("")}</sheetData></worksheet>`,
  });
}
