import { decodeHTML } from "entities/decode";
import { Parser } from "htmlparser2";
import { type ByteSource, decodeLatin1 } from "#platform";
import { decodeHead } from "../../decoding/signatures.ts";
import type { ReadSettings } from "../../options.ts";
import { decodeMarkupChunks, LESS_THAN } from "./markup-chunks.ts";
import { parseNameSet, TextCollector } from "./text-collector.ts";
import type { ExtractedText, ReaderContext } from "./types.ts";

const DROPPED_ELEMENTS = parseNameSet(
  "title script style template noscript nav svg math iframe object select button rt rp del",
);
/** These end a word. All other elements are inline. */
const BLOCK_ELEMENTS = parseNameSet(`address article aside blockquote body br caption center dd details div dl dt
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table
  td th tr ul`);
/** How e-books, pandoc, Project Gutenberg and Aozora Bunko mark paratext: by `epub:type` or ARIA role, or by class. */
const PARATEXT_ROLE_PATTERN =
  /(^|\s|doc-)(toc|(foot|end|rear)notes?|noteref|pagebreak|titlepage|colophon|imprint|copyright-page|(front|back)matter)(\s|$)/;
const PARATEXT_CLASS_PATTERN =
  /(^|\s)(pg-boilerplate|pagenum|toc|titlepage|(foot|end)notes?|footnote-ref|fnanchor|bibliographical_information|notation_notes)(\s|$)/;
const BURROWS_REPORT_PATTERN = /<meta name="generator" content="burrows/;
const GREATER_THAN = 0x3e;

/** For a tag that is truncated by the end of the file, the parser would emit a close event without an open event. */
function removeTruncatedTag(html: Uint8Array): Uint8Array {
  const tagStart = html.lastIndexOf(LESS_THAN);
  const isTruncated =
    tagStart > html.lastIndexOf(GREATER_THAN) && /^<\/?[a-z]/i.test(decodeLatin1(html, tagStart, tagStart + 3));
  return isTruncated ? html.subarray(0, tagStart) : html;
}

/** Is called after each start tag. `isParatext` is set if an attribute marks the element as such. */
type ElementListener = (name: string, href: string | undefined, isParatext: boolean, collector: TextCollector) => void;

export function extractHtmlText(
  html: Uint8Array,
  settings: Partial<ReadSettings>,
  onElement?: ElementListener,
): Uint8Array {
  const collector = new TextCollector(settings, html.length);
  const parser = new Parser(
    {
      onopentag(name, { "epub:type": type = "", role = "", class: classes = "", href }) {
        const isParatext = PARATEXT_ROLE_PATTERN.test(`${type} ${role}`) || PARATEXT_CLASS_PATTERN.test(classes);
        collector.openElement(name, {
          isDropped: isParatext || DROPPED_ELEMENTS.has(name),
          isBoundary: BLOCK_ELEMENTS.has(name),
        });
        onElement?.(name, href, isParatext, collector);
      },
      ontext: (text) => collector.addText(text.includes("&") ? decodeHTML(text) : text),
      onclosetag: () => collector.closeElement(),
    },
    // Without `decodeEntities`, the parser skips directly from one tag to the next.
    { recognizeSelfClosing: true, recognizeCDATA: true, decodeEntities: false },
  );
  for (const chunk of decodeMarkupChunks(removeTruncatedTag(html))) parser.write(chunk);
  parser.end();
  return collector.finishText();
}

export function readHtml(source: ByteSource, { settings }: ReaderContext): ExtractedText[] | undefined {
  const html = source.read();
  return BURROWS_REPORT_PATTERN.test(decodeHead(html)) ? undefined : [{ text: extractHtmlText(html, settings) }];
}
