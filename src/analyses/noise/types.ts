export type { NoisePoint, NoiseResult } from "../shared/outliers/types.ts";
