export type { CurvePoint, CurveResult } from "../shared/learning-curves/types.ts";
