export { drawBagOfWords } from "./sampling";
