export {
  countTreeSplits,
  createSplitCounter,
  linkConsensusSplits,
  selectConsensusSplits,
  writeConsensusTree,
} from "./splits";
