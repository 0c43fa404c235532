// A report as one HTML file.
import { computeSha256 } from "#platform";
import { type Provenance, REPORT_GENERATOR_TAG } from "../../formats/provenance.ts";
import { escapeControlCharacters } from "../../formats/terminal.ts";
import type { Table } from "../../formats/view.ts";
import { escapeXml, replaceInvalidXmlCharacters } from "../../formats/xml.ts";
import { buildSvgDocument } from "../files/document.ts";
import type { FigureOptions } from "../options.ts";
import type { Figure, TableSection, Report } from "../types.ts";
import { initReportPage } from "./script.ts";
import { STYLE } from "./style.ts";
import { renderCsvLink, bufferTable, renderTable } from "./tables.ts";

const SCRIPT = `(${initReportPage.toString()})();`;

/** Allows only the report's script and no network request, regardless of the page's content. */
function buildContentSecurityPolicy(): string {
  return [
    "default-src 'none'",
    "style-src 'unsafe-inline'",
    "img-src blob: data:",
    `script-src 'sha256-${Uint8Array.fromHex(computeSha256([SCRIPT])).toBase64()}'`,
  ].join("; ");
}

const escapeText = (text: string): string => escapeXml(escapeControlCharacters(text));

function renderSection(name: string, title: string, ...children: string[]): string {
  return [`<section id="${escapeXml(name)}">`, `<h2>${escapeText(title)}</h2>`, ...children, "</section>"].join("\n");
}

function renderFigureSection(figure: Figure, options: FigureOptions): string {
  const chart = figure.draw();
  return renderSection(
    figure.name,
    figure.title,
    `<figure>${buildSvgDocument(chart, figure, options).svg}<figcaption>${escapeText(figure.caption)}</figcaption></figure>`,
    `<p class="downloads">${renderCsvLink(figure.name, bufferTable(chart.data))}</p>`,
  );
}

function renderTableWithLink(name: string, table: Table): string {
  const bufferedTable = bufferTable(table);
  return `${renderTable(bufferedTable)}\n<p class="downloads">${renderCsvLink(name, bufferedTable)}</p>`;
}

function renderTableSection({ name, title, caption, table }: TableSection): string {
  return renderSection(name, title, `<p class="caption">${escapeText(caption)}</p>`, renderTableWithLink(name, table));
}

function formatSetting(value: unknown): string {
  if (Array.isArray(value)) return value.map(formatSetting).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

function renderProvenanceSection(
  { version, settings, inputs, variants = [] }: Provenance,
  commandLine: string | undefined,
): string {
  return renderSection(
    "provenance",
    "To repeat this run",
    `<p class="caption">Made by burrows ${version}. The same settings and inputs give the same numbers.</p>`,
    commandLine === undefined ? "" : `<pre>${escapeText(commandLine)}</pre>`,
    ...[settings, ...variants].map((values, index) =>
      renderTableWithLink(index ? `variant-${index}` : "settings", {
        header: ["setting", index ? `value in variant ${index}` : "value"],
        rows: Object.entries(values).map(([key, value]) => [key, formatSetting(value)]),
      }),
    ),
    renderTableWithLink("inputs", {
      header: ["input", "name", "bytes", "sha256"],
      rows: inputs.map(({ input, name, bytes, sha256 }) => [input, name, bytes, sha256]),
    }),
  );
}

/** `commandLine` is the command that reproduces the result, if a command produced it. */
export function renderPage(
  { title, summary, sections }: Report,
  options: FigureOptions,
  provenance?: Provenance,
  commandLine?: string,
): string {
  const sectionMarkup = sections
    .filter((section) => section !== false)
    .map((section) => ("draw" in section ? renderFigureSection(section, options) : renderTableSection(section)));
  return replaceInvalidXmlCharacters(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${REPORT_GENERATOR_TAG}
<meta http-equiv="Content-Security-Policy" content="${buildContentSecurityPolicy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${escapeText(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${escapeText(title)}</h1>
<div class="summary">${summary.map((sentence) => `<p>${escapeText(sentence)}</p>`).join("\n")}</div>
${sectionMarkup.join("\n")}
${provenance ? renderProvenanceSection(provenance, commandLine) : ""}
<script>${SCRIPT}</script>
</body>
</html>
`);
}
