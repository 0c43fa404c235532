import { type OptionsInput, defineOption } from "../options/options.ts";
import { acceptStringList } from "../options/string-list.ts";
import { acceptNumber, acceptString, type OptionType, parseNumberOrKeep } from "../options/values.ts";

export const MILLIMETERS_PER_INCH = 25.4;

const MILLIMETERS_PER_UNIT = { mm: 1, cm: 10, in: MILLIMETERS_PER_INCH };

/** A number of millimeters. A flag may have a unit instead: 8.5cm, 3.3in. */
function acceptLength(min: number, max: number): OptionType<number> {
  return {
    ...acceptNumber(min, max),
    description: `a length from ${min} to ${max} mm`,
    placeholder: "MM",
    parseText(text) {
      const [, digits, unit = "mm"] = /^(.*?)(mm|cm|in)?$/s.exec(text)!;
      const length = parseNumberOrKeep(digits);
      return typeof length === "number" ? length * MILLIMETERS_PER_UNIT[unit as "mm"] : text;
    },
  };
}

export const figureOptions = {
  figure: defineOption(acceptString("NAME"), "the figure to write to an .svg, .pdf or .png file (default: the first)"),
  colorBy: defineOption(
    acceptString("COLUMN"),
    "color texts in figures by this metadata column, on a continuous scale if it is numeric (default: the author)",
  ),
  displayName: defineOption(
    acceptString("COLUMN"),
    'name texts in figures by this metadata column, or by a template such as "{title} ({year})"',
  ),
  highlight: defineOption(
    acceptStringList("TEXT"),
    "emphasize texts in figures: a name or an author, or COLUMN=VALUE, with * as a wildcard",
  ),
  width: defineOption(acceptLength(40, 1200), "width of figures, in mm or with the unit cm or in (default: up to 190)"),
  height: defineOption(acceptLength(25, 1200), "height of figures (default: what the figure needs)"),
  fontSize: defineOption(
    { ...acceptNumber(4, 48), placeholder: "POINTS" },
    "size of the axis labels in figures; other text and the markers scale with it (default: 9)",
  ),
};

/** The options that change how a result is drawn, but not the result itself. */
export type FigureOptions = OptionsInput<typeof figureOptions>;

/** Returns the entries of `values` that are figure options, and the others. */
export function splitFigureOptions<Values extends object>(
  values: Values,
): [figureValues: Pick<Values, keyof Values & keyof FigureOptions>, otherValues: Omit<Values, keyof FigureOptions>] {
  const figureKeys = Object.keys(figureOptions) as (keyof Values)[];
  // A spread also copies the symbol under which resolved settings record their defaults.
  const otherValues = { ...values };
  for (const key of figureKeys) delete otherValues[key];
  const figureEntries = figureKeys.filter((key) => key in values).map((key) => [key, values[key]]);
  return [Object.fromEntries(figureEntries), otherValues];
}
