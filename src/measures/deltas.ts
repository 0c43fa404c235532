// Every named measure. docs/measures.md is checked against this table.
import { UsageError } from "../utils/errors.ts";
import { getOwnProperty } from "../utils/objects.ts";
import { isFormula } from "./metrics.ts";
import { parseArgument, type Scope, splitName } from "./names.ts";

/** A measure as data: scaling → transform → vector norm → metric. */
export interface MeasureDefinition {
  /** The names of the scalings and transforms that are applied to the frequencies, in order. */
  steps: string[];
  /** The steps after the method's transform. */
  finalSteps?: string[];
  /** The P of a vector norm that is part of the definition. */
  norm?: number;
  /** Whether the method's norm is ignored, because the metric is defined only under this `norm`, or under none. */
  isNormFixed?: boolean;
  /** A name or a formula. */
  metric: string;
  /** Divides by the number of features, or of those that are not constant. */
  averageOver?: "features" | "varying features";
  /** Projects onto this many principal components of unit variance after the transform. */
  componentCount?: number;
  /** The metric for clustering and projection, if it differs from `metric`. */
  clusteringMetric?: string;
}

interface NamedMeasure extends MeasureDefinition {
  formula: string;
  source: string;
}

const z = ["z"];
const percent = ["percent"];
const stylo = "stylo 0.7.7";
const pydelta = "pydelta";
const pronin = "Pronin and Kazartsev 2026";

const COMPONENT_COUNT_SYNTAX = { syntax: "rotated:K", min: 1, max: 1000, isInteger: true };

/** Each term is exactly 0 where a = b, and has only one logarithm that depends on both texts. */
const JENSEN_SHANNON = "sqrt(max(0, sum(xlogy(a, 2 * a) + xlogy(b, 2 * b) - xlogy(a + b, a + b)) / 2))";

const ALPHA_SYNTAX = { syntax: "rank-turbulence:ALPHA", min: 0.001, max: 32, defaultValue: 1 };

/**
 * Here a and b are the ranks of the features that are present in a text, and 0 for the others. Each sum is over one
 * text's present features, so a feature that both have counts half in each.
 */
function buildRankTurbulenceFormula(alpha: number): string {
  const formatWeight = (text: string): string => `max(${text}, 1)^-${alpha}`;
  const formatAbsentWeight = (text: string, otherText: string): string =>
    `(sum(${text} > 0) + sum(${otherText} > 0) / 2)^-${alpha}`;
  const formatTerm = (text: string, otherWeight: string): string =>
    `abs(${formatWeight(text)} - ${otherWeight})^(1 / (${alpha} + 1))`;
  const sumBothTexts = (formatSummand: (a: string, b: string) => string): string =>
    `(sum(if(a, ${formatSummand("a", "b")}, 0)) + sum(if(b, ${formatSummand("b", "a")}, 0)))`;
  const divergence = sumBothTexts(
    (a, b) => `if(${b}, 0.5, 1) * ${formatTerm(a, `if(${b}, ${formatWeight(b)}, ${formatAbsentWeight(b, a)})`)}`,
  );
  const normalizer = sumBothTexts((a, b) => formatTerm(a, formatAbsentWeight(a, b)));
  return `if(${normalizer}, ${divergence} / ${normalizer}, 0)`;
}

// prettier-ignore
export const DELTAS: Record<string, NamedMeasure> = {
  "burrows":              { steps: z, metric: "manhattan", averageOver: "features", formula: "Σ |Δz| / n", source: "Burrows 2002" },
  "quadratic":            { steps: z, metric: "sqeuclidean", clusteringMetric: "euclidean", formula: "Σ Δz²", source: "Argamon 2008" },
  "cosine":               { steps: z, metric: "cosine", formula: "1 − cos(z, z′)", source: "Smith and Aldridge 2011" },
  "angular":              { steps: z, metric: "angular", formula: "arccos(cos(z, z′))", source: "Evert et al. 2016" },
  "minkowski:P":          { steps: z, metric: "minkowski:P", formula: "(Σ |Δz|^P)^(1/P), with no root below P = 1", source: "Evert et al. 2016" },
  "minmax":               { steps: [], metric: "minmax", formula: "1 − Σ min(f, f′) / Σ max(f, f′)", source: "Ružička 1958" },
  "hoover-p1":            { steps: z, metric: "hoover-p1", formula: "(mean positive Δz + 1)² − mean negative Δz, averaged over both directions", source: "Hoover 2004" },
  "rotated:K":            { steps: z, metric: "euclidean", formula: "√Σ Δc², over the top K principal components c of z, each of unit variance", source: "Argamon 2008" },
  "jensen-shannon":       { steps: ["uncentered-z"], norm: 1, isNormFixed: true, metric: JENSEN_SHANNON, formula: "√(½ Σ p ln(p/m) + ½ Σ p′ ln(p′/m)), with m = (p + p′)/2", source: pronin },
  "rank-turbulence:ALPHA": { steps: ["row-order-z"], finalSteps: ["positive-ranks"], isNormFixed: true, metric: "", formula: "Σ |Δ(ρ^−α)|^(1/(α + 1)), normalized, where ρ ranks a text's positive z", source: pronin },
  "labbe":                { steps: [], metric: "sum(abs(a - b)) / 2", formula: "Σ |Δf| / 2", source: "Labbé and Labbé 2001" },
  "stylo:delta":          { steps: z, metric: "manhattan", averageOver: "varying features", formula: "Σ |Δz| / n, with constant features left out of n", source: stylo },
  "stylo:argamon":        { steps: z, metric: "euclidean", averageOver: "features", formula: "√(Σ Δz²) / n", source: stylo },
  "stylo:eder":           { steps: z, metric: "manhattan", finalSteps: ["eder:2"], formula: "Σ |Δz|·(n − r + 2)/n", source: stylo },
  "stylo:simple":         { steps: ["percent", "sqrt"], metric: "manhattan", formula: "Σ |Δ√(100f)|", source: stylo },
  "stylo:entropy":        { steps: ["percent", "entropy"], metric: "manhattan", formula: "Σ |Δ ln(100f + 2)| / H", source: stylo },
  "stylo:manhattan":      { steps: percent, metric: "manhattan", formula: "100·Σ |Δf|", source: stylo },
  "stylo:euclidean":      { steps: percent, metric: "euclidean", formula: "100·√(Σ Δf²)", source: stylo },
  "stylo:canberra":       { steps: [], metric: "canberra-rescaled", formula: "n · mean of |Δf|/(f + f′) over the terms that are not 0/0", source: stylo },
  "stylo:cosine":         { steps: [], metric: "cosine", formula: "1 − cos(f, f′)", source: stylo },
  "stylo:wurzburg":       { steps: z, metric: "cosine", formula: "as cosine", source: stylo },
  "stylo:minmax":         { steps: [], metric: "minmax", formula: "as minmax", source: stylo },
  "pydelta:burrows":      { steps: z, metric: "manhattan", averageOver: "features", formula: "as burrows", source: pydelta },
  "pydelta:burrows2":     { steps: z, metric: "manhattan", averageOver: "features", formula: "as burrows", source: pydelta },
  "pydelta:quadratic":    { steps: z, metric: "sqeuclidean", formula: "as quadratic, but clustered without the root", source: pydelta },
  "pydelta:cosine_delta": { steps: z, metric: "cosine", formula: "as cosine", source: pydelta },
  "pydelta:eder":         { steps: z, metric: "manhattan", finalSteps: ["eder:1"], averageOver: "features", formula: "Σ |Δz|·(n − r + 1)/n²", source: pydelta },
  "pydelta:eder_simple":  { steps: ["sqrt"], metric: "manhattan", averageOver: "features", formula: "Σ |Δ√f| / n", source: pydelta },
  "pydelta:linear":       { steps: ["diversity"], metric: "manhattan", formula: "Σ |Δf| / b", source: pydelta },
  "pydelta:linear2":      { steps: ["diversity"], metric: "manhattan", formula: "as pydelta:linear", source: pydelta },
  "pydelta:manhattan":    { steps: [], metric: "manhattan", averageOver: "features", formula: "Σ |Δf| / n", source: pydelta },
  "pydelta:euclidean":    { steps: [], metric: "euclidean", formula: "√(Σ Δf²)", source: pydelta },
  "pydelta:sqeuclidean":  { steps: [], metric: "sqeuclidean", formula: "Σ Δf²", source: pydelta },
  "pydelta:cosine":       { steps: [], metric: "cosine", formula: "as stylo:cosine", source: pydelta },
  "pydelta:correlation":  { steps: [], metric: "correlation", formula: "1 − Pearson's r of f and f′", source: pydelta },
  "pydelta:canberra":     { steps: [], metric: "canberra", formula: "Σ |Δf|/(f + f′), with 0 for 0/0", source: pydelta },
  "pydelta:braycurtis":   { steps: [], metric: "braycurtis", formula: "Σ |Δf| / Σ (f + f′)", source: pydelta },
  "pydelta:chebyshev":    { steps: [], metric: "chebyshev", formula: "max |Δf|", source: pydelta },
};

/** The step for each normalization that pydelta appends to a name with a hyphen. */
const PYDELTA_STEPS: Record<string, string> = {
  z_score: "z",
  diversity_scaled: "diversity",
  sqrt: "sqrt",
  clamp: "clamp:1",
  ternarize: "ternary:0.43",
  binarize: "binary",
  length_normalized: "unit-columns",
};

/** Parses a name such as pydelta:manhattan-z_score-clamp. Eder's weights (`eder_std`) can only come last. */
function parsePydeltaComposite(name: string): MeasureDefinition | undefined {
  const [baseName, ...normalizations] = name.split("-");
  const base = getOwnProperty(DELTAS, baseName);
  const finalSteps = normalizations.at(-1) === "eder_std" ? ["eder:1"] : undefined;
  const steps = normalizations.slice(0, finalSteps && -1).map((step) => getOwnProperty(PYDELTA_STEPS, step));
  const isValid = base?.steps.length === 0 && steps.every((step) => step !== undefined);
  return isValid ? { ...base, steps, finalSteps } : undefined;
}

export function parseMeasure(name: string, scope: Scope): MeasureDefinition {
  if (isFormula(name)) return { steps: z, metric: name };
  const [family, argument] = splitName(name);
  if (family === "minkowski") return { ...DELTAS["minkowski:P"], metric: name };
  if (family === "rank-turbulence") {
    const metric = buildRankTurbulenceFormula(parseArgument(ALPHA_SYNTAX, argument, scope));
    return { ...DELTAS["rank-turbulence:ALPHA"], metric };
  }
  if (family === "rotated")
    return { ...DELTAS["rotated:K"], componentCount: parseArgument(COMPONENT_COUNT_SYNTAX, argument, scope) };
  const definition = getOwnProperty(DELTAS, name) ?? (family === "pydelta" ? parsePydeltaComposite(name) : undefined);
  if (definition) return definition;
  throw new UsageError(
    `expects burrows, quadratic, cosine, another name from "burrows measures" or a formula such as sum(abs(a - b)), but got "${name}".`,
  );
}
