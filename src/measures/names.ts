// Parsing of names that may have an argument, such as clamp:2, or clamp:c with the parameter c.
import { parseNumberOrKeep } from "../options/values.ts";
import { UsageError } from "../utils/errors.ts";
import { getOwnProperty } from "../utils/objects.ts";
import type { Definitions } from "./definitions.ts";
import type { ParameterLookup } from "./formulas/parse.ts";

/** What the names and formulas of one method can refer to. */
export class Scope {
  readonly transforms: NonNullable<Definitions["transforms"]>;
  /** What they have referred to, here or in an extended scope. */
  readonly usage: { parameterNames: Set<string>; runsUserCode: boolean };
  readonly getParameter: ParameterLookup;

  constructor(
    transforms: Scope["transforms"] = {},
    getParameter: ParameterLookup = () => undefined,
    usage?: Scope["usage"],
  ) {
    this.transforms = transforms;
    this.getParameter = getParameter;
    this.usage = usage ?? { parameterNames: new Set(), runsUserCode: false };
  }

  static fromValues(values: Record<string, number> | undefined, transforms: Definitions["transforms"]): Scope {
    const scope: Scope = new Scope(transforms, (name) => {
      const value = getOwnProperty(values, name);
      if (value !== undefined) scope.usage.parameterNames.add(name);
      return value;
    });
    return scope;
  }

  /** Returns a scope in which this one's parameters replace `defaults`, and `overrides` replace those. */
  extend(defaults: Record<string, number> | undefined, overrides: Record<string, number>): Scope {
    const getParameter: ParameterLookup = (name) =>
      getOwnProperty(overrides, name) ?? this.getParameter(name) ?? getOwnProperty(defaults, name);
    return new Scope(this.transforms, getParameter, this.usage);
  }
}

/** "clamp:2" → ["clamp", "2"]; "ternary" → ["ternary", undefined] */
export function splitName(name: string): [family: string, argument: string | undefined] {
  const colonIndex = name.indexOf(":");
  return colonIndex < 0 ? [name, undefined] : [name.slice(0, colonIndex), name.slice(colonIndex + 1)];
}

export interface ArgumentSyntax {
  /** Such as "clamp:C". It ends in the argument's placeholder. */
  syntax: string;
  min: number;
  max?: number;
  isInteger?: boolean;
  defaultValue?: number;
}

/**
 * Returns the value of `argument`, which is a number or the name of a parameter. An omitted argument is the parameter
 * with the name of the placeholder, in lower case.
 */
export function parseArgument(
  { syntax, min, max = Infinity, isInteger = false, defaultValue }: ArgumentSyntax,
  argument: string | undefined,
  scope: Scope,
): number {
  const [placeholder] = /[A-Z]+$/.exec(syntax)!;
  const value =
    scope.getParameter(argument ?? placeholder.toLowerCase()) ??
    (argument === undefined ? defaultValue : parseNumberOrKeep(argument));
  if (typeof value === "number" && value >= min && value <= max && (!isInteger || Number.isInteger(value)))
    return value;
  const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  throw new UsageError(
    `expects ${syntax} with ${placeholder} ${isInteger ? "an integer" : "a number"} ${range}, but got "${value ?? ""}".`,
  );
}
