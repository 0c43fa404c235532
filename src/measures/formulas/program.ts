// Compiles expressions for the interpreter in assembly/measures/formulas/.
import { type Handle, LINE_LENGTH, Opcode, type Pointer } from "../../engine/generated/kernels.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { createNumber, type Expression, OPCODES, type Operation, VARIABLES } from "./expression.ts";

/** The inputs of `SideInput`, in order. */
export const SIDE_INPUTS = [VARIABLES.a, VARIABLES.rank, VARIABLES.absent];

/** A power whose constant exponent is a multiple of ½ up to this is computed by multiplications and a square root. */
const MAX_EXPANDED_EXPONENT = 16;

/** An input, a number, `n`, or the result of an instruction. */
interface Value {
  slot?: number;
  instruction?: { opcode: Opcode; operands: Value[] };
  /** The number of instructions that have yet to read it. */
  useCount: number;
}

/** Lists the instructions that compute expressions, each common subexpression once. */
class InstructionList {
  readonly results: Value[] = [];
  /** The numbers and `n`, which are the same for all elements. */
  readonly scalars = new Map<Value, Expression>();
  readonly #valuesByKey: Map<string, Value>;

  constructor(inputs: readonly Expression[]) {
    this.#valuesByKey = new Map(inputs.map(({ key }, slot) => [key, { slot, useCount: 0 }]));
  }

  addInstruction(opcode: Opcode, ...operands: Value[]): Value {
    for (const operand of operands) operand.useCount++;
    const result = { instruction: { opcode, operands }, useCount: 0 };
    this.results.push(result);
    return result;
  }

  addExpression(expression: Expression): Value {
    return this.#valuesByKey.getOrInsertComputed(expression.key, () => {
      const { operator, operands } = expression;
      if (operands.length === 0) {
        const scalar = { useCount: 0 };
        this.scalars.set(scalar, expression);
        return scalar;
      }
      const exponent = operator === "pow" ? operands[1].value : undefined;
      // The subtraction is free while the CPU waits for the square root unit.
      if ((operator === "sqrt" || exponent === 0.5) && operands[0].operator === "absDiff")
        return this.addInstruction(Opcode.SqrtAbsDiff, ...operands[0].operands.map((item) => this.addExpression(item)));
      if (exponent && Number.isInteger(2 * exponent) && Math.abs(exponent) <= MAX_EXPANDED_EXPONENT)
        return this.#addPower(this.addExpression(operands[0]), exponent);
      const values = operands.map((operand) => this.addExpression(operand));
      return this.addInstruction(OPCODES[operator as Operation], ...values);
    });
  }

  #addPower(base: Value, exponent: number): Value {
    if (exponent < 0)
      return this.addInstruction(Opcode.Divide, this.addExpression(createNumber(1)), this.#addPower(base, -exponent));
    if (exponent === 1) return base;
    if (exponent === 0.5) return this.addInstruction(Opcode.Sqrt, base);
    if (exponent % 2 === 0) {
      const root = this.#addPower(base, exponent / 2);
      return this.addInstruction(Opcode.Multiply, root, root);
    }
    const remainder = exponent % 1 || 1;
    const factors = [this.#addPower(base, exponent - remainder), this.#addPower(base, remainder)];
    return this.addInstruction(Opcode.Multiply, ...factors);
  }
}

/** A program in a workspace, which computes `outputs` element by element. */
export class Program {
  readonly handle: Handle<"Program">;
  readonly inputs: readonly Expression[];
  readonly #workspace: Workspace;
  readonly #featureCountSlot: number | undefined;

  /** `inputs` must include every reduction and variable in `outputs`, apart from `n`. */
  constructor(workspace: Workspace, inputs: readonly Expression[], outputs: readonly Expression[]) {
    const list = new InstructionList(inputs);
    let slotCount = inputs.length;
    for (const output of outputs) {
      const value = list.addExpression(output);
      const result = value.instruction && value.slot === undefined ? value : list.addInstruction(Opcode.Copy, value);
      result.slot = slotCount++;
    }
    for (const scalar of list.scalars.keys()) scalar.slot = slotCount++;

    // Intermediate results reuse each other's slots, so that they stay in the L1 cache.
    const firstTemporarySlot = slotCount;
    const freeSlots: number[] = [];
    const code = list.results.flatMap((result) => {
      const { opcode, operands } = result.instruction!;
      for (const operand of operands) {
        operand.useCount--;
        if (operand.useCount === 0 && operand.slot! >= firstTemporarySlot) freeSlots.push(operand.slot!);
      }
      result.slot ??= freeSlots.pop() ?? slotCount++;
      return [opcode, result.slot, ...[0, 1, 2].map((index) => operands[index]?.slot ?? 0)];
    });

    const { kernels } = workspace;
    const codePointer = workspace.copyIn(new Uint32Array(code));
    this.handle = kernels.createProgram(codePointer, list.results.length, slotCount, inputs.length, outputs.length);
    this.inputs = inputs;
    this.#workspace = workspace;
    for (const [{ slot }, { value }] of list.scalars) {
      if (value === undefined) this.#featureCountSlot = slot;
      else this.setInput(slot!, value);
    }
  }

  /** Sets the input `index` to one value for all elements. */
  setInput(index: number, value: number): void {
    this.#workspace.kernels.setProgramScalar(this.handle, index, value);
  }

  setInputArray(index: number, values: Pointer<"f64">): void {
    this.#workspace.kernels.setProgramArray(this.handle, index, values);
  }

  setFeatureCount(featureCount: number): void {
    if (this.#featureCountSlot !== undefined) this.setInput(this.#featureCountSlot, featureCount);
  }

  /** Writes `length` elements of the only output, and overruns them by less than LINE_LENGTH. */
  run(length: number, output: Pointer<"f64">): void {
    this.setInputArray(this.inputs.length, output);
    this.#workspace.kernels.runProgram(this.handle, length);
  }
}

/** Allocates an output for `length` elements of a program. */
export function allocateOutput(workspace: Workspace, length: number): Pointer<"f64"> {
  return workspace.allocateZeroed(Float64Array, length + LINE_LENGTH);
}
