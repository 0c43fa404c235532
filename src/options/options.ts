// An option is declared once. The flags, the help, the library's types and validation and the HTTP schema derive from it.
import { OPTION_MENTION, UsageError } from "../utils/errors.ts";
import { acceptInteger, booleanType, type OptionType, validateValue } from "./values.ts";

export interface Option<In = never, Out = unknown> {
  type: OptionType<In, Out>;
  help: string;
  /** In the form that a caller would pass. */
  defaultValue?: In;
  /** The letter of its short flag. */
  short?: string;
  /** Throws a UsageError if this option conflicts with the others. */
  validate?: (settings: Record<string, unknown>) => void;
}

// oxlint-disable-next-line typescript/no-explicit-any -- an option is invariant in what it accepts
export type OptionSet = Record<string, Option<any>>;

/** The options as a caller passes them. */
export type OptionsInput<Set extends OptionSet> = {
  [Key in keyof Set]?: (Set[Key] extends Option<infer In, unknown> ? In : never) | undefined;
};

/** The validated options, with defaults applied. They are plain data, and resolving them again changes nothing. */
export type Settings<Set extends OptionSet> = {
  [Key in keyof Set]: Set[Key] extends Option<infer _In, infer Out> ? Out : never;
};

export function defineOption<In, Out>(type: OptionType<In, Out>, help: string): Option<In, Out | undefined>;
export function defineOption<In, Out>(
  type: OptionType<In, Out>,
  help: string,
  defaultValue: NoInfer<In>,
): Option<In, Out>;
export function defineOption<In, Out>(type: OptionType<In, Out>, help: string, defaultValue?: In): Option<In, Out> {
  return { type, help, defaultValue };
}

/** A boolean option that is false by default. */
export function defineFlag(help: string): Option<boolean, boolean> {
  return defineOption(booleanType, help, false);
}

export const seedOption = defineOption(acceptInteger(0), "seed of the random number generator", 1);

/** Returns an option's mention for a message: `keepCase`, or with a value, `label: "folder"`. */
export function mentionOption(key: string, value?: unknown): string {
  return value === undefined ? `\`${key}\`` : `\`${key}: ${JSON.stringify(value)}\``;
}

/** Rewrites each mention of one of `options` in `text`. `formatMention` receives the value as it is written, if any. */
export function replaceOptionMentions(
  text: string,
  options: OptionSet,
  formatMention: (key: string, value: string | undefined) => string,
): string {
  return text.replace(OPTION_MENTION, (mention, key: string, value: string | undefined) =>
    Object.hasOwn(options, key) ? formatMention(key, value) : mention,
  );
}

/** Runs `callback`, and starts the message of any UsageError from it with the mention of the option `key`. */
export function withOptionPrefix<T>(key: string, callback: () => T): T {
  try {
    return callback();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`${mentionOption(key)} ${error.message}`, { code: error.code });
  }
}

/** The key, in resolved settings, of those that the caller omitted. A symbol is copied by a spread, but is not listed. */
const DEFAULT_SETTINGS = Symbol("default settings");

/** Whether the caller omitted the option `key`. Passing the value of its default is not omitting it. */
export function isDefaultSetting(settings: object, key: string): boolean {
  const { [key]: value, [DEFAULT_SETTINGS]: defaults } = settings as Record<string, unknown> & {
    [DEFAULT_SETTINGS]?: Record<string, unknown>;
  };
  return key in settings && (value === undefined || value === defaults?.[key]);
}

/** Validates `input` and applies the defaults. Throws a UsageError for the first invalid option. */
export function resolveOptions<Set extends OptionSet>(options: Set, input: OptionsInput<Set> = {}): Settings<Set> {
  const unknownKey = Object.keys(input).find((key) => !Object.hasOwn(options, key));
  if (unknownKey !== undefined) {
    throw new UsageError(`There is no option "${unknownKey}". The options are ${Object.keys(options).join(", ")}.`, {
      code: "UNKNOWN_OPTION",
      option: unknownKey,
    });
  }
  const entries = Object.entries(options).map(([key, { type, defaultValue }]): [string, unknown] => {
    const value: unknown = input[key] ?? defaultValue;
    return [key, value === undefined ? undefined : withOptionPrefix(key, () => validateValue(type, value))];
  });
  const defaults = entries.filter(([key]) => (input[key] ?? undefined) === undefined || isDefaultSetting(input, key));
  const settings = {
    ...Object.fromEntries(entries),
    [DEFAULT_SETTINGS]: Object.fromEntries(defaults),
  } as Settings<Set>;
  for (const { validate } of Object.values(options)) validate?.(settings);
  return settings;
}
