export { AgreementScore, computeClusterAgreement } from "./agreement";
export { createDendrogram, cutDendrogram, Linkage, sortDendrogram } from "./dendrogram";
export { computeStandardizedGap, GAP_SUMS_PER_AUTHOR, sumAuthorDistances } from "./gap";
export { groupTextsByLabel } from "./groups";
export {
  convertDistancesToTotals,
  createMergeRounds,
  createNnChainAfterRounds,
  expandRoundRow,
  mergeReciprocalNeighbors,
  reduceRoundRow,
  searchRoundRow,
} from "./merge-rounds";
export { computeNeighborAccuracy, findNearestInOtherWorks, findRowArgmins } from "./neighbors";
export { advanceNnChain, createNnChain } from "./nn-chain";
export { partitionAroundMedoids } from "./pam";
export {
  addSilhouetteRow,
  computeSilhouetteWidths,
  createSilhouetteState,
  mergeSilhouetteClusters,
} from "./silhouette";
export { createSpanningForest, mergeForestComponents, searchForestRow } from "./spanning-forest";
