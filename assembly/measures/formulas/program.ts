// An interpreter of formulas. Each instruction applies one operation to a few hundred values in the L1 cache, so that
// dispatching it costs little beside its SIMD loop.
import { allocateArray, createStruct } from "../../engine/arena";
import { areAllBelow, Ptr } from "../../engine/pointer";
import { loadSplat } from "../../engine/simd";
import { initializeFunctionTables, tryComputeLogBatch } from "./elementary-functions";
import { applyOperation, isTranscendental, Opcode } from "./operations";
import { BATCH_LENGTH, LINE_LENGTH, Slot } from "./slot";

type InstructionLoop = (instruction: Instruction, lineCount: u32) => void;

@unmanaged
class Instruction {
  loop: InstructionLoop;
  target: Slot;
  x: Slot;
  y: Slot;
  z: Slot;
}

/** The slots are in this order: | inputs | outputs | constants and intermediate results | */
@unmanaged
export class Program {
  instructions: Ptr<Instruction>;
  instructionCount: u32;
  slots: Ptr<Slot>;
  inputCount: u32;
  outputCount: u32;

  @inline getOutput(index: u32 = 0): Slot {
    return this.slots[this.inputCount + index];
  }

  /** Computes at most BATCH_LINES lines, in the slots as they are bound. */
  runBatch(lineCount: u32): void {
    for (let index: u32 = 0; index < this.instructionCount; index++) {
      const instruction = this.instructions[index];
      instruction.loop(instruction, lineCount);
    }
  }
}

/** Sets every value of a line to those of `values`. */
export function fillLine(line: Ptr<f64>, values: v128): void {
  v128.store(line.address, values, 0);
  v128.store(line.address, values, 16);
  v128.store(line.address, values, 32);
  v128.store(line.address, values, 48);
  v128.store(line.address, values, 64);
  v128.store(line.address, values, 80);
}

function applyToLanes(
  opcode: Opcode,
  lane: u32,
  target: Ptr<f64>,
  x: Ptr<f64>,
  y: Ptr<f64>,
  z: Ptr<f64>,
  ones: v128,
  signBits: v128,
): void {
  // The compiler cannot remove an unused load, because it might trap.
  const yValues = opcode >= Opcode.Add ? y.loadVector(lane) : ones;
  const zValues = opcode == Opcode.Select ? z.loadVector(lane) : ones;
  target.storeVector(lane, inline.always(applyOperation(opcode, x.loadVector(lane), yValues, zValues, ones, signBits)));
}

function runInstruction(opcode: Opcode, instruction: Instruction, lineCount: u32): void {
  if (opcode == Opcode.Log || opcode == Opcode.XLogY) {
    const hasFactor = opcode == Opcode.XLogY;
    const results = instruction.target;
    const factors = instruction.x;
    const values = hasFactor ? instruction.y : factors;
    if (inline.always(tryComputeLogBatch(hasFactor, results, factors, values, lineCount))) return;
  }
  const ones = loadSplat(1);
  const signBits = loadSplat(-0.0);
  const xStride = instruction.x.stride,
    yStride = instruction.y.stride,
    zStride = instruction.z.stride;
  let target = instruction.target.lines,
    x = instruction.x.lines,
    y = instruction.y.lines,
    z = instruction.z.lines;
  for (; lineCount > 0; lineCount--) {
    if (inline.always(isTranscendental(opcode))) {
      for (let lane: u32 = 0; lane < LINE_LENGTH; lane += 2)
        inline.always(applyToLanes(opcode, lane, target, x, y, z, ones, signBits));
    } else {
      inline.always(applyToLanes(opcode, 0, target, x, y, z, ones, signBits));
      inline.always(applyToLanes(opcode, 2, target, x, y, z, ones, signBits));
      inline.always(applyToLanes(opcode, 4, target, x, y, z, ones, signBits));
      inline.always(applyToLanes(opcode, 6, target, x, y, z, ones, signBits));
      inline.always(applyToLanes(opcode, 8, target, x, y, z, ones, signBits));
      inline.always(applyToLanes(opcode, 10, target, x, y, z, ones, signBits));
    }
    target = target.offsetBy(LINE_LENGTH);
    x = x.offsetBy(xStride);
    y = y.offsetBy(yStride);
    z = z.offsetBy(zStride);
  }
}

/** Returns `runInstruction` specialized for `opcode`. */
function getInstructionLoop(opcode: Opcode): InstructionLoop {
  // prettier-ignore
  switch (opcode) {
    case Opcode.Copy:        return (instruction, lineCount) => inline.always(runInstruction(Opcode.Copy, instruction, lineCount));
    case Opcode.Negate:      return (instruction, lineCount) => inline.always(runInstruction(Opcode.Negate, instruction, lineCount));
    case Opcode.Abs:         return (instruction, lineCount) => inline.always(runInstruction(Opcode.Abs, instruction, lineCount));
    case Opcode.Sign:        return (instruction, lineCount) => inline.always(runInstruction(Opcode.Sign, instruction, lineCount));
    case Opcode.Floor:       return (instruction, lineCount) => inline.always(runInstruction(Opcode.Floor, instruction, lineCount));
    case Opcode.Ceil:        return (instruction, lineCount) => inline.always(runInstruction(Opcode.Ceil, instruction, lineCount));
    case Opcode.Sqrt:        return (instruction, lineCount) => inline.always(runInstruction(Opcode.Sqrt, instruction, lineCount));
    case Opcode.Log:         return (instruction, lineCount) => inline.always(runInstruction(Opcode.Log, instruction, lineCount));
    case Opcode.Log2:        return (instruction, lineCount) => inline.always(runInstruction(Opcode.Log2, instruction, lineCount));
    case Opcode.Log10:       return (instruction, lineCount) => inline.always(runInstruction(Opcode.Log10, instruction, lineCount));
    case Opcode.Log1p:       return (instruction, lineCount) => inline.always(runInstruction(Opcode.Log1p, instruction, lineCount));
    case Opcode.Exp:         return (instruction, lineCount) => inline.always(runInstruction(Opcode.Exp, instruction, lineCount));
    case Opcode.Tanh:        return (instruction, lineCount) => inline.always(runInstruction(Opcode.Tanh, instruction, lineCount));
    case Opcode.Acos:        return (instruction, lineCount) => inline.always(runInstruction(Opcode.Acos, instruction, lineCount));
    case Opcode.Add:         return (instruction, lineCount) => inline.always(runInstruction(Opcode.Add, instruction, lineCount));
    case Opcode.Subtract:    return (instruction, lineCount) => inline.always(runInstruction(Opcode.Subtract, instruction, lineCount));
    case Opcode.AbsDiff:     return (instruction, lineCount) => inline.always(runInstruction(Opcode.AbsDiff, instruction, lineCount));
    case Opcode.SqrtAbsDiff: return (instruction, lineCount) => inline.always(runInstruction(Opcode.SqrtAbsDiff, instruction, lineCount));
    case Opcode.Multiply:    return (instruction, lineCount) => inline.always(runInstruction(Opcode.Multiply, instruction, lineCount));
    case Opcode.Divide:      return (instruction, lineCount) => inline.always(runInstruction(Opcode.Divide, instruction, lineCount));
    case Opcode.Power:       return (instruction, lineCount) => inline.always(runInstruction(Opcode.Power, instruction, lineCount));
    case Opcode.XLogY:       return (instruction, lineCount) => inline.always(runInstruction(Opcode.XLogY, instruction, lineCount));
    case Opcode.Min:         return (instruction, lineCount) => inline.always(runInstruction(Opcode.Min, instruction, lineCount));
    case Opcode.Max:         return (instruction, lineCount) => inline.always(runInstruction(Opcode.Max, instruction, lineCount));
    case Opcode.Less:        return (instruction, lineCount) => inline.always(runInstruction(Opcode.Less, instruction, lineCount));
    case Opcode.LessOrEqual: return (instruction, lineCount) => inline.always(runInstruction(Opcode.LessOrEqual, instruction, lineCount));
    case Opcode.Equal:       return (instruction, lineCount) => inline.always(runInstruction(Opcode.Equal, instruction, lineCount));
    case Opcode.NotEqual:    return (instruction, lineCount) => inline.always(runInstruction(Opcode.NotEqual, instruction, lineCount));
    case Opcode.And:         return (instruction, lineCount) => inline.always(runInstruction(Opcode.And, instruction, lineCount));
    case Opcode.Or:          return (instruction, lineCount) => inline.always(runInstruction(Opcode.Or, instruction, lineCount));
    default:                 return (instruction, lineCount) => inline.always(runInstruction(Opcode.Select, instruction, lineCount));
  }
}

/**
 * Returns a program whose first slots are its inputs and then its outputs. `code` has five numbers per instruction: the
 * opcode, the index of the target slot, and those of three operand slots, of which unused ones are 0.
 */
export function createProgram(
  code: Ptr<u32>,
  instructionCount: u32,
  slotCount: u32,
  inputCount: u32,
  outputCount: u32,
): Program {
  initializeFunctionTables();
  const program = createStruct<Program>();
  program.instructionCount = instructionCount;
  program.inputCount = inputCount;
  program.outputCount = outputCount;
  const slots = (program.slots = allocateArray<Slot>(slotCount));
  for (let index: u32 = 0; index < slotCount; index++) {
    slots[index] = createStruct<Slot>();
    slots[index].buffer = allocateArray<f64>(BATCH_LENGTH);
    slots[index].bindBuffer();
  }
  program.instructions = allocateArray<Instruction>(instructionCount);
  for (let index: u32 = 0; index < instructionCount; index++) {
    const fields = code.offsetBy(5 * index);
    if (!ASC_NO_ASSERT) assert(areAllBelow(fields.offsetBy(1), 4, slotCount), "slot indices must be below slotCount");
    const instruction = createStruct<Instruction>();
    instruction.loop = getInstructionLoop(fields[0]);
    instruction.target = slots[fields[1]];
    instruction.x = slots[fields[2]];
    instruction.y = slots[fields[3]];
    instruction.z = slots[fields[4]];
    program.instructions[index] = instruction;
  }
  return program;
}

/** Makes every element of the slot `slotIndex` equal to `value`. */
export function setProgramScalar(program: Program, slotIndex: u32, value: f64): void {
  const slot = program.slots[slotIndex];
  fillLine(slot.buffer, f64x2.splat(value));
  slot.bind(slot.buffer, 0);
  slot.array = changetype<Ptr<f64>>(0);
}

/** Makes the input or output `slotIndex` refer to `array`, which must be padded to whole lines. */
export function setProgramArray(program: Program, slotIndex: u32, array: Ptr<f64>): void {
  program.slots[slotIndex].array = array;
}

/** Computes the first `length` elements of the output arrays, and the rest of their last line. */
export function runProgram(program: Program, length: u32): void {
  for (let start: u32 = 0; start < length; start += BATCH_LENGTH) {
    for (let index: u32 = 0; index < program.inputCount + program.outputCount; index++) {
      const slot = program.slots[index];
      if (slot.array.address) slot.bind(slot.array.offsetBy(start));
    }
    program.runBatch(countLines(min(length - start, BATCH_LENGTH)));
  }
}

/** Returns the number of lines that hold `length` values. */
export function countLines(length: u32): u32 {
  return (length + LINE_LENGTH - 1) / LINE_LENGTH;
}
