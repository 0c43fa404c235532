export { updateBootstrapMaxima } from "./bootstrap";
