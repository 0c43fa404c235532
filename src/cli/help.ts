import { formatFlag, formatMentionsAsFlags } from "../options/flags.ts";
import type { OptionSet } from "../options/options.ts";

const LINE_WIDTH = 100;

/** Formats terms in one column and their wrapped descriptions in another. */
function formatDefinitions(entries: [term: string, explanation: string][]): string {
  const indent = Math.max(...entries.map(([term]) => term.length)) + 4;
  const linePattern = new RegExp(`\\S.{0,${LINE_WIDTH - indent - 1}}(?= |$)|\\S+`, "g");
  const wrapText = (text: string): string => (text.match(linePattern) ?? []).join(`\n${" ".repeat(indent)}`);
  return entries.map(([term, description]) => `${`  ${term}`.padEnd(indent)}${wrapText(description)}\n`).join("");
}

export function formatHelp(syntax: { usage: string; summary: string; options: OptionSet; examples: string[] }): string {
  const flags = Object.entries(syntax.options).map(([key, { type, help, defaultValue, short }]): [string, string] => [
    [short && `-${short},`, formatFlag(key), type.placeholder].filter(Boolean).join(" "),
    formatMentionsAsFlags(
      defaultValue === undefined || defaultValue === false ? help : `${help} (default: ${String(defaultValue)})`,
      syntax.options,
    ),
  ]);
  const examples = syntax.examples.map((example) => `  ${example}\n`).join("");
  return `Usage: burrows ${syntax.usage} [options]\n\n${syntax.summary}\n\nOptions:\n${formatDefinitions(flags)}\nExamples:\n${examples}`;
}

export async function formatOverview(
  commands: Map<string, () => Promise<{ syntax: { summary: string } }>>,
): Promise<string> {
  const entries: [string, string][] = [];
  for (const name of [...commands.keys()].sort())
    entries.push([name.replace("-", " "), (await commands.get(name)!()).syntax.summary]);
  return `Usage: burrows COMMAND [options]

Attributes texts to their authors, and compares methods of attribution.

Commands:
${formatDefinitions(entries)}
A CORPUS is a directory of texts named like author_title.txt, a list of files, an archive or a table.

Examples:
  burrows demo
  burrows sweep novels/
  burrows sweep --help
`;
}
