// The operands of a program's instructions.
import { Ptr } from "../../engine/pointer";

/** Programs process whole lines of this many values. It is also the number of texts in a panel. */
export const LINE_LENGTH: u32 = 12;
/** The number of lines that an instruction processes at a time. */
export const BATCH_LINES: u32 = 32;
export const BATCH_LENGTH: u32 = BATCH_LINES * LINE_LENGTH;

/** An input, an output, a constant or an intermediate result of a program. */
@unmanaged
export class Slot {
  /** The lines that instructions read or write. They are `stride` values apart, so a stride of 0 repeats one line. */
  lines: Ptr<f64>;
  stride: u32;
  /** BATCH_LENGTH values that belong to this slot. */
  buffer: Ptr<f64>;
  /** The argument of `setProgramArray`, or null. */
  array: Ptr<f64>;

  @inline bind(lines: Ptr<f64>, stride: u32 = LINE_LENGTH): void {
    this.lines = lines;
    this.stride = stride;
  }

  @inline getLine(index: u32): Ptr<f64> {
    return this.lines.offsetBy(index * this.stride);
  }

  /** Binds the slot to its own buffer, and returns that. */
  @inline bindBuffer(): Ptr<f64> {
    this.bind(this.buffer);
    return this.buffer;
  }
}
