import { parseArgs } from "node:util";
import { formatFlag, formatMentionsAsFlags } from "../options/flags.ts";
import { type OptionSet, type OptionsInput, resolveOptions, type Settings } from "../options/options.ts";
import { BurrowsError, UsageError } from "../utils/errors.ts";
import { findOptionFileReader } from "./option-files.ts";
import { writeStdout } from "./output.ts";
import { suggestName } from "./suggest.ts";

/** A subcommand of `burrows`. */
export interface Command {
  syntax: Syntax<OptionSet>;
  run(args: string[]): Promise<void>;
}

export interface Syntax<Options extends OptionSet> {
  /** What follows `burrows`, such as "sweep CORPUS". */
  usage: string;
  summary: string;
  options: Options;
  examples: string[];
  /** Returns the values of the flags, with any further options that they imply. */
  expandValues?(values: Record<string, unknown>, invocation: Invocation): Promise<Record<string, unknown>>;
}

/** What a command was called with, apart from its settings. */
export interface Invocation {
  operands: string[];
  /** The files that flags named. They are neither texts of a corpus nor valid output paths. */
  optionPaths: string[];
  /** The options that messages spell as flags. */
  options: OptionSet;
}

/** Returns the operands, and the texts of each flag's occurrences by option key. A boolean flag has none. */
async function parseFlags(
  args: string[],
  { usage, options }: Syntax<OptionSet>,
): Promise<[operands: string[], flagTexts: Map<string, string[]>]> {
  const keysByName = new Map(Object.keys(options).map((key) => [formatFlag(key).slice(2), key]));
  const flags = [...keysByName].map(([name, key]) => {
    const { type, short } = options[key];
    return [name, { type: type.kind === "boolean" ? "boolean" : "string", ...(short && { short }) }];
  });
  const { tokens, positionals } = parseArgs({ args, options: Object.fromEntries(flags), strict: false, tokens: true });

  const flagTexts = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const key = keysByName.get(token.name);
    if (key === undefined) {
      const hint = await suggestName(token.rawName, Object.keys(options).map(formatFlag));
      const commandName = usage.replace(/ [A-Z[].*/, "");
      throw new UsageError(`There is no option ${token.rawName}.${hint} See burrows ${commandName} --help.`, {
        code: "UNKNOWN_OPTION",
      });
    }
    const { kind, repeatable, description } = options[key].type;
    const takesValue = kind !== "boolean";
    if (!takesValue && token.value !== undefined) throw new UsageError(`${token.rawName} takes no value.`);
    if (takesValue && (token.value === undefined || (!token.inlineValue && token.value.startsWith("--"))))
      throw new UsageError(`${token.rawName} needs a value: ${description}.`);
    const isRepeated = takesValue && flagTexts.has(key);
    if (isRepeated && !repeatable) throw new UsageError(`${token.rawName} is repeated, but takes one value.`);
    flagTexts.set(key, takesValue ? [...(flagTexts.get(key) ?? []), token.value!] : []);
  }
  return [positionals, flagTexts];
}

/** Converts the flags' texts to what the library would be passed, reading the files that they name. */
async function readOptions(
  flagTexts: Map<string, string[]>,
  options: OptionSet,
): Promise<{ values: Record<string, unknown>; optionPaths: string[] }> {
  const values: Record<string, unknown> = {};
  const optionPaths: string[] = [];
  for (const [key, texts] of flagTexts) {
    const [text] = texts;
    const { kind, parseText = String } = options[key].type;
    const readFile = findOptionFileReader(kind);
    if (texts.length === 0) values[key] = true;
    else if (texts.length > 1) values[key] = texts;
    else if (readFile) {
      optionPaths.push(text);
      values[key] = await readFile(text, flagTexts.get("encoding")?.[0]);
    } else values[key] = parseText(text);
  }
  return { values, optionPaths };
}

/** Returns a command that parses and validates its flags, handles `--help`, and names flags in its errors. */
export function defineCommand<Options extends OptionSet>(
  syntax: Syntax<Options>,
  run: (settings: Settings<Options>, invocation: Invocation) => Promise<void>,
): Command {
  return {
    syntax,
    async run(args) {
      if (args.includes("--help") || args.includes("-h"))
        return writeStdout([(await import("./help.ts")).formatHelp(syntax)]);
      const [operands, flagTexts] = await parseFlags(args, syntax);
      await withFlagsInErrors(syntax.options, async () => {
        const { values, optionPaths } = await readOptions(flagTexts, syntax.options);
        const invocation = { operands, optionPaths, options: syntax.options };
        const allValues = (await syntax.expandValues?.(values, invocation)) ?? values;
        await run(resolveOptions(syntax.options, allValues as OptionsInput<Options>), invocation);
      });
    },
  };
}

/** Runs `callback`, and spells the `options` that its error mentions as flags. */
export async function withFlagsInErrors<T>(options: OptionSet, callback: () => Promise<T>): Promise<T> {
  try {
    return await callback();
  } catch (error) {
    if (error instanceof BurrowsError) error.message = formatMentionsAsFlags(error.message, options);
    throw error;
  }
}
