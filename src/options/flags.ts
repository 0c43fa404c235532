// How the command line spells options.
import { type OptionSet, replaceOptionMentions } from "./options.ts";

/** keepCase → --keep-case */
export function formatFlag(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Rewrites the mentions of `options` in `text` as flags: `label: "folder"` → --label folder. */
export function formatMentionsAsFlags(text: string, options: OptionSet): string {
  return replaceOptionMentions(text, options, (key, value) =>
    value === undefined || value === "true"
      ? formatFlag(key)
      : `${formatFlag(key)} ${value.replace(/^"([^\s"]+)"$/, "$1")}`,
  );
}
