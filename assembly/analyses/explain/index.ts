export { addValuesToHistogram, addVectorToProfile, computeSignedNorms, ProfileRow } from "./profiles";
