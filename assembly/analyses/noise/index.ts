export { injectOutliers } from "./outliers";
