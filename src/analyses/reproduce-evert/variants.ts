import type { Series } from "../shared/grid/types.ts";

/** The settings of a series other than its measure. */
export type Variant = Omit<Series, "measure">;

const BASELINE: Variant = { transform: "none", norm: "none", skip: 0, culling: 0 };

/** The study sweeps every measure under each of these, in this order. */
export const VARIANTS = {
  baseline: BASELINE,
  l1: { ...BASELINE, norm: "l1" },
  l2: { ...BASELINE, norm: "l2" },
  skip: { ...BASELINE, skip: 200 },
  clamp1: { ...BASELINE, transform: "clamp:1" },
  clamp2: { ...BASELINE, transform: "clamp:2" },
  quantile: { ...BASELINE, transform: "quantile" },
  ternary: { ...BASELINE, transform: "ternary" },
  ternarySkip: { ...BASELINE, transform: "ternary", skip: 200 },
  crossover: { ...BASELINE, transform: "crossover:binary:2000" },
  ternaryBinary: { ...BASELINE, transform: "ternary-binary:3000" },
  ternaryBinarySkip: { ...BASELINE, transform: "ternary-binary:3000", skip: 150 },
} satisfies Record<string, Variant>;
