// Translates TiMBL's nonstandard arguments to standard flags.
import { UsageError } from "../utils/errors.ts";

/** Those that select the default, or change only how TiMBL stores its rows, have no flag. */
const TIMBL_ALIASES = new Map([
  ["+x", ["--exact"]],
  ["--sloppy=true", ["--sloppy"]],
  ...["--sloppy=false", "-x", "+D", "-D", "+H", "-H", "-%"].map((argument): [string, string[]] => [argument, []]),
]);
/** Progress reports, cache sizes and the order of the tree do not change the result. */
const TUNING_FLAG_PATTERN = /^(-[pecMN](?=\d*$)|--Treeorder(?==|$))/;
/** These verbosity levels change only TiMBL's log. */
const LOG_LEVELS = new Set(["o", "b", "f", "p", "e"]);

export function translateTimblArguments(args: readonly string[]): string[] {
  const remainingArgs = [...args];
  const flags: string[] = [];
  const levels = new Set<string>();
  while (remainingArgs.length > 0) {
    const argument = remainingArgs.shift()!;
    const readValue = (flag: string): string => argument.slice(flag.length) || (remainingArgs.shift() ?? "");
    const prefix = argument.slice(0, 2);
    const tuningFlag = TUNING_FLAG_PATTERN.exec(argument)?.[0];
    if (tuningFlag) readValue(tuningFlag);
    else if (prefix === "-a") {
      const algorithm = readValue(prefix);
      if (!/^(0|IB1)$/i.test(algorithm))
        throw new UsageError(`The only supported TiMBL algorithm is -a0 (IB1), not -a${algorithm}. Omit it.`);
    } else if (prefix === "+v" || prefix === "-v") {
      for (const level of readValue(prefix).toLowerCase().split("+")) levels[prefix === "+v" ? "add" : "delete"](level);
    } else if (argument === "-G" && /^([-+]|$)/.test(remainingArgs[0] ?? "")) flags.push("-G0");
    else flags.push(...(TIMBL_ALIASES.get(argument) ?? [argument.replace(/^--clones\b/, "--threads")]));
  }
  const shownLevels = [...levels.difference(LOG_LEVELS)];
  return shownLevels.length > 0 ? [...flags, `--show=${shownLevels.join(",")}`] : flags;
}
