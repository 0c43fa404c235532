// The result types are shared with `attribute`, whose option `verify` runs the same method.
export type * from "../shared/verification/core/types.ts";
