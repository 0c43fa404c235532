// Reads stylo_config.txt and its like, which assign constants in the syntax of R.
import { parseNumberOrKeep } from "../../options/values.ts";
import { InputError } from "../../utils/errors.ts";

export type StyloValue = string | number | boolean | string[];

const STRING_PATTERN = /"([^"]*)"|'([^']*)'/g;
const COMMENT_PATTERN = /("[^"]*"|'[^']*')|#.*/g;
const ASSIGNMENT_PATTERN = /^([a-z][\w.]*)\s*(?:=|<-)(.*)$/i;
const BOOLEANS = new Map(Object.entries({ TRUE: true, T: true, FALSE: false, F: false }));

/** Returns undefined if `text` is not a constant. */
function parseConstant(text: string): StyloValue | undefined {
  const strings = Array.from(text.matchAll(STRING_PATTERN), (match) => match[1] ?? match[2]);
  const outline = text.replace(STRING_PATTERN, "$$").replace(/\s/g, "");
  if (outline === "$") return strings[0];
  if (/^c\(\$(,\$)*\)$/.test(outline)) return strings;
  const number = parseNumberOrKeep(text.replace(/L$/, ""));
  return typeof number === "number" ? number : BOOLEANS.get(text);
}

/** Returns the last value of each setting. One that is `NULL` or empty is omitted. */
export function parseStyloConfig(text: string): Map<string, StyloValue> {
  const values = new Map<string, StyloValue>();
  text.split(/\r\n?|\n/).forEach((line, index) => {
    const statement = line.replace(COMMENT_PATTERN, "$1").trim().replace(/[;,]$/, "");
    if (statement === "") return;
    const [, name, valueText] = ASSIGNMENT_PATTERN.exec(statement)?.map((part) => part.trim()) ?? [];
    const value = name && parseConstant(valueText);
    if (name && ["", "NULL"].includes(valueText)) values.delete(name);
    else if (value === undefined) throw new InputError(`line ${index + 1} is not a setting such as mfw.min = 100`);
    else values.set(name, value);
  });
  if (values.size === 0) throw new InputError("it has no settings, such as mfw.min = 100");
  return values;
}
