/** The routes that only the private server has. The names are apart, so that its HTTP thread loads no analysis. */
export const OPERATION_NAMES = [
  "tabulate",
  "load-index",
  "load-model",
  "pairwise-distances",
  "fit-vocabulary",
  "apply-vocabulary",
  "list-figures",
  "render",
] as const;

export type OperationName = (typeof OPERATION_NAMES)[number];
