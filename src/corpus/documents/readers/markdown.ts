// Markdown is rendered as HTML (CommonMark with GitHub's extensions), and then read like it.
import { Marked } from "marked";
import { type ByteSource, decodeUtf8, encodeUtf8 } from "#platform";
import { removeBoilerplate } from "./gutenberg.ts";
import { extractHtmlText } from "./html.ts";
import type { ExtractedText } from "./types.ts";

/** YAML or TOML. A thematic break at the start of a file is not followed by a key. */
const FRONT_MATTER_PATTERN = /^(?:---|\+\+\+) *\n(?:#.*\n)*[\w"'-]+ *[:=][^]*?\n(?:---|\.\.\.|\+\+\+) *(?=\n|$)/;
/** The syntax of pandoc and of site generators, which the renderer would leave in the text. */
const EXTENSION_PATTERN = new RegExp(
  [
    /^\[\^[^\]\s]{1,99}\]:.*(?:\n(?:[ \t].*|[^\s#[].*)|\n\n(?: {4}|\t).*)*/, // A footnote, with its continuation lines
    /\[\^[^\]\s]{1,99}\]|\^\[[^\][]*\]/, // A reference to a footnote, or an inline note
    /\[-?@[^\][]*\]/, // A citation
    /\{(?:: ?)?[#.][a-z][^{}\n]*\}|^:{3}.*/, // Attributes, or the fence of a division
    /\$\$[^$]*\$\$|\[![A-Z]+\]/, // A displayed equation, or the type of an alert
    /\{%[^{}]*%\}|\{\{[^{}]*\}\}/, // A template tag
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);

const renderer = new Marked({
  renderer: {
    // A link that shows its own address has no words.
    link: ({ href, text }) => (href.endsWith(text) && /[.:@]\w/.test(text) ? "" : false),
  },
});

export function readMarkdown(source: ByteSource): ExtractedText[] {
  const markdown = decodeUtf8(removeBoilerplate(source.read()))
    .replace(/\r\n?/g, "\n")
    .replace(FRONT_MATTER_PATTERN, "")
    .replace(EXTENSION_PATTERN, "");
  return [{ text: extractHtmlText(encodeUtf8(renderer.parse(markdown, { async: false })), {}) }];
}
