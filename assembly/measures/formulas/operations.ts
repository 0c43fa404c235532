// The element-wise operations of formulas. A comparison gives 1 or 0, and any value but 0 counts as true.
import { computeExp, computeLog, computeLog1p, computePow, computeTanh, computeXLogY } from "./elementary-functions";

/** An operation of a program. Those before `Add` have one operand, `Select` has three, and the others have two. */
export enum Opcode {
  Copy,
  Negate,
  Abs,
  Sign,
  Floor,
  Ceil,
  Sqrt,
  Log,
  Log2,
  Log10,
  Log1p,
  Exp,
  Tanh,
  Acos,
  Add,
  Subtract,
  AbsDiff,
  SqrtAbsDiff,
  Multiply,
  Divide,
  Power,
  XLogY,
  Min,
  Max,
  Less,
  LessOrEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Select,
}

/** Whether an operation takes so many instructions that unrolling its loop would gain nothing. */
export function isTranscendental(opcode: Opcode): bool {
  return (opcode >= Opcode.Log && opcode <= Opcode.Acos) || opcode == Opcode.Power || opcode == Opcode.XLogY;
}

/**
 * Returns the result of `opcode`, which must be a constant. `ones` and `signBits` are parameters, so that they stay in
 * registers.
 */
export function applyOperation(opcode: Opcode, x: v128, y: v128, z: v128, ones: v128, signBits: v128): v128 {
  const zeros = f64x2.splat(0);
  // prettier-ignore
  switch (opcode) {
    case Opcode.Copy:        return x;
    case Opcode.Negate:      return v128.xor(x, signBits);
    case Opcode.Abs:         return v128.andnot(x, signBits);
    case Opcode.Sign:        return v128.bitselect(v128.or(ones, v128.and(x, signBits)), x, f64x2.gt(v128.andnot(x, signBits), zeros));
    case Opcode.Floor:       return f64x2.floor(x);
    case Opcode.Ceil:        return f64x2.ceil(x);
    case Opcode.Sqrt:        return f64x2.sqrt(x);
    case Opcode.Log:         return inline.always(computeLog(x, false));
    case Opcode.Log2:        return inline.always(computeLog(x, true));
    case Opcode.Log10:       return f64x2(Math.log10(f64x2.extract_lane(x, 0)), Math.log10(f64x2.extract_lane(x, 1)));
    case Opcode.Log1p:       return inline.always(computeLog1p(x));
    case Opcode.Exp:         return inline.always(computeExp(x));
    case Opcode.Tanh:        return inline.always(computeTanh(x));
    case Opcode.Acos:        return f64x2(Math.acos(f64x2.extract_lane(x, 0)), Math.acos(f64x2.extract_lane(x, 1)));
    case Opcode.Add:         return f64x2.add(x, y);
    case Opcode.Subtract:    return f64x2.sub(x, y);
    case Opcode.AbsDiff:     return v128.andnot(f64x2.sub(x, y), signBits);
    case Opcode.SqrtAbsDiff: return f64x2.sqrt(v128.andnot(f64x2.sub(x, y), signBits));
    case Opcode.Multiply:    return f64x2.mul(x, y);
    case Opcode.Divide:      return f64x2.div(x, y);
    case Opcode.Power:       return inline.always(computePow(x, y));
    case Opcode.XLogY:       return inline.always(computeXLogY(x, y));
    // Both orders propagate NaN, in fewer instructions than `f64x2.min`. Adding 0 makes max(0, −0) positive.
    case Opcode.Min:         return v128.or(f64x2.pmin(x, y), f64x2.pmin(y, x));
    case Opcode.Max:         return f64x2.add(v128.or(f64x2.pmax(x, y), f64x2.pmax(y, x)), zeros);
    case Opcode.Less:        return v128.and(f64x2.lt(x, y), ones);
    case Opcode.LessOrEqual: return v128.and(f64x2.le(x, y), ones);
    case Opcode.Equal:       return v128.and(f64x2.eq(x, y), ones);
    case Opcode.NotEqual:    return v128.and(f64x2.ne(x, y), ones);
    case Opcode.And:         return v128.and(v128.and(f64x2.ne(x, zeros), f64x2.ne(y, zeros)), ones);
    case Opcode.Or:          return v128.and(v128.or(f64x2.ne(x, zeros), f64x2.ne(y, zeros)), ones);
    default:                 return v128.bitselect(y, z, f64x2.ne(x, zeros));
  }
}
