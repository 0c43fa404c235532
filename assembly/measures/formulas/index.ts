export { Opcode } from "./operations";
export { createProgram, runProgram, setProgramArray, setProgramScalar } from "./program";
export { SideInput } from "./side-input";
export { LINE_LENGTH } from "./slot";
