// TiMBL's settings, in TiMBL's syntax.
import { FeatureWeighting, KnnMetric, VoteDecay } from "../../engine/generated/kernels.ts";
import { defineFlag, defineOption, mentionOption, type Settings } from "../../options/options.ts";
import { acceptInteger, acceptParsedString, parseNumberOrKeep } from "../../options/values.ts";
import { UsageError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";

export const METRICS = {
  I: KnnMetric.Ignored,
  O: KnnMetric.Overlap,
  M: KnnMetric.ValueDifference,
  N: KnnMetric.Numeric,
  E: KnnMetric.RootOfSquares,
  C: KnnMetric.Cosine,
  D: KnnMetric.Dot,
};

export const WEIGHTINGS = {
  nw: FeatureWeighting.None,
  gr: FeatureWeighting.GainRatio,
  ig: FeatureWeighting.InformationGain,
  x2: FeatureWeighting.ChiSquared,
  sv: FeatureWeighting.SharedVariance,
};

const DECAYS = new Map<string, VoteDecay>([
  ["Z", VoteDecay.None],
  ["ID", VoteDecay.InverseDistance],
  ["IL", VoteDecay.InverseLinear],
  ["ED", VoteDecay.Exponential],
]);

export type MetricName = keyof typeof METRICS;
export type WeightingName = keyof typeof WEIGHTINGS;

const UNSUPPORTED_METRICS: Record<string, string> = { DC: "Dice", L: "Levenshtein", J: "Jeffrey", S: "Jensen-Shannon" };

interface MetricSpec {
  globalMetric: KnnMetric;
  /** Columns are numbered from 1, and both bounds are inclusive. */
  overrides: { metric: KnnMetric; firstColumn: number; lastColumn: number }[];
}

function parseMetricSpec(text: string): MetricSpec {
  const terms = text.toUpperCase().split(":");
  const unsupportedName = terms
    .map((term) => term.replace(/\d.*/, ""))
    .find((name) => Object.hasOwn(UNSUPPORTED_METRICS, name));
  if (unsupportedName) {
    throw new UsageError(
      `does not support the ${UNSUPPORTED_METRICS[unsupportedName]} metric (${unsupportedName}). Use O, M, N, E, C or D.`,
    );
  }
  if (!/^([IOMNE](:[IOMNE]\d+(-\d+)?(,\d+(-\d+)?)*)*|[CD](:I\d+(-\d+)?(,\d+(-\d+)?)*)*)$/.test(terms.join(":"))) {
    throw new UsageError(
      `expects O, M, N or E with optional column overrides, as in O:N1,3-4:I2, or C or D with ignored columns, but got "${text}".`,
    );
  }
  const overrides = terms.slice(1).flatMap((term) =>
    term
      .slice(1)
      .split(",")
      .map((range) => {
        const [firstColumn, lastColumn = firstColumn] = range.split("-").map(Number);
        if (firstColumn < 1 || lastColumn < firstColumn)
          throw new UsageError(`expects ascending ranges of columns numbered from 1, but got ${range}.`);
        return { metric: METRICS[term[0] as MetricName], firstColumn, lastColumn };
      }),
  );
  return { globalMetric: METRICS[terms[0] as MetricName], overrides };
}

/** Converts the option `metric` to the metric of the whole row and the metric of each column. */
export function resolveMetrics(
  text: string,
  columnCount: number,
): { globalMetric: KnnMetric; columnMetrics: KnnMetric[] } {
  const { globalMetric, overrides } = parseMetricSpec(text);
  const columnMetrics = Array.from({ length: columnCount }, () => globalMetric);
  for (const { metric, firstColumn, lastColumn } of overrides) {
    if (lastColumn > columnCount)
      throw new UsageError(
        `\`metric\` names column ${lastColumn}, but rows have ${formatCount(columnCount, "feature")}.`,
      );
    columnMetrics.fill(metric, firstColumn - 1, lastColumn);
  }
  if (columnMetrics.every((metric) => metric === KnnMetric.Ignored))
    throw new UsageError(`${mentionOption("metric", text)} ignores every feature. Keep at least one.`);
  return { globalMetric, columnMetrics };
}

/** `alpha` and `beta` are the parameters of exponential decay, exp(−alpha · d^beta). */
export function parseDecay(text: string): [decay: VoteDecay, alpha: number, beta: number] {
  const [name, ...parameterTexts] = text
    .toUpperCase()
    .replace(/^ED(?=[\d.])/, "ED:")
    .split(":");
  const decay = DECAYS.get(name);
  const parameters = parameterTexts.map(parseNumberOrKeep);
  const hasValidParameters =
    parameters.length <= (decay === VoteDecay.Exponential ? 2 : 0) &&
    parameters.every((parameter) => typeof parameter === "number" && parameter > 0 && parameter < Infinity);
  if (decay === undefined || !hasValidParameters)
    throw new UsageError(`expects Z, ID, IL, ED:a or ED:a:b with a and b above 0, but got "${text}".`);
  const [alpha = 1, beta = 1] = parameters as number[];
  return [decay, alpha, beta];
}

function normalizeWeighting(text: string): string {
  const entry = Object.entries(WEIGHTINGS).find(([name, code]) => name === text.toLowerCase() || String(code) === text);
  if (!entry) throw new UsageError(`expects nw, gr, ig, x2 or sv, or their TiMBL codes 0 to 4, but got "${text}".`);
  return entry[0];
}

/** Returns a function that validates its text with `parse` and converts it to upper case. */
const createNormalizer = (parse: (text: string) => unknown) => (text: string) => {
  parse(text);
  return text.toUpperCase();
};

export const knnOptions = {
  metric: defineOption(
    acceptParsedString("SPEC", createNormalizer(parseMetricSpec)),
    "O overlap, M value difference, N numeric, E, C cosine or D dot product; column overrides as in O:N1,3-4:I2",
    "O",
  ),
  weighting: defineOption(
    acceptParsedString("NAME", normalizeWeighting),
    "0 or nw none, 1 or gr gain ratio, 2 or ig information gain, 3 or x2 chi-squared, 4 or sv shared variance",
    "gr",
  ),
  k: defineOption(acceptInteger(1), "number of smallest distances whose rows vote", 1),
  decay: defineOption(
    acceptParsedString("NAME", createNormalizer(parseDecay)),
    "vote weight by distance: Z constant, ID inverse, IL inverse linear, ED:a:b exp(-a·d^b)",
    "Z",
  ),
  bins: defineOption(acceptInteger(2), "number of bins that discretize a numeric feature for its weight", 20),
  leastCount: defineOption(acceptInteger(1), "under metric M, values with a lower count are compared by overlap", 1),
  exact: defineFlag("if training rows match the test row exactly as strings, only they vote (TiMBL's +x)"),
  sloppy: defineFlag("in leave-one-out, use the weights and ranges of all rows"),
};

export type KnnSettings = Settings<typeof knnOptions>;
