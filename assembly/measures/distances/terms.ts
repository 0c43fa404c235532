// The terms that are summed over the features of a pair. `add` takes the running sum, the left value `a`, two right
// values `b`, and the term's parameter. A sparse term is 0 wherever a or b is 0, so it is applied to shifted values and
// skips absent cells. It also has `evaluate`, which returns the term without adding it.
import { computePowerPair } from "./power";

@unmanaged
class DenseTerm {
  @inline get isSparse(): bool {
    return false;
  }
}

@unmanaged
class SparseTerm {
  @inline get isSparse(): bool {
    return true;
  }
}

@unmanaged
export class Product extends SparseTerm {
  @inline evaluate(a: v128, b: v128): v128 {
    return f64x2.mul(a, b);
  }

  @inline add(sum: v128, a: v128, b: v128, _parameter: v128): v128 {
    return f64x2.add(sum, f64x2.mul(a, b));
  }
}

/** Sparse only if no value is negative. */
@unmanaged
export class Minimum extends SparseTerm {
  @inline evaluate(a: v128, b: v128): v128 {
    return f64x2.pmin(b, a);
  }

  @inline add(sum: v128, a: v128, b: v128, _parameter: v128): v128 {
    return f64x2.add(sum, f64x2.pmin(b, a));
  }
}

/**
 * The parameter is a mask of every bit but the sign. A mask in a register is faster than the constant in `f64x2.abs`.
 */
@unmanaged
export class AbsDiff extends DenseTerm {
  @inline evaluate(a: v128, b: v128, absMask: v128): v128 {
    return v128.and(f64x2.sub(a, b), absMask);
  }

  @inline add(sum: v128, a: v128, b: v128, absMask: v128): v128 {
    return f64x2.add(sum, this.evaluate(a, b, absMask));
  }
}

/**
 * Computes `sum + term` as `fma(term, 1, sum)`. min, sub and add compete for the CPU's add units, so this moves the
 * addition to the idle multiply units. A product with 1 is exact, so the result is the same with or without fusing.
 */
export class FmaAdder {
  @inline static addViaFma<Term>(ones: v128, sum: v128, a: v128, b: v128, parameter: v128): v128 {
    const term = changetype<Term>(0);
    if (term instanceof Minimum) return f64x2.relaxed_madd(changetype<Minimum>(0).evaluate(a, b), ones, sum);
    if (term instanceof AbsDiff) return f64x2.relaxed_madd(changetype<AbsDiff>(0).evaluate(a, b, parameter), ones, sum);
    return term.add(sum, a, b, parameter);
  }
}

@unmanaged
export class CubedAbsDiff extends DenseTerm {
  @inline add(sum: v128, a: v128, b: v128, absMask: v128): v128 {
    const difference = v128.and(f64x2.sub(a, b), absMask);
    return f64x2.add(sum, f64x2.mul(f64x2.mul(difference, difference), difference));
  }
}

@unmanaged
export class FourthPowerDiff extends DenseTerm {
  @inline add(sum: v128, a: v128, b: v128, _parameter: v128): v128 {
    const difference = f64x2.sub(a, b);
    const square = f64x2.mul(difference, difference);
    return f64x2.add(sum, f64x2.mul(square, square));
  }
}

/** The parameter holds the address of a table from `getPowerTable`. */
@unmanaged
export class TabulatedPowerDiff extends DenseTerm {
  @inline add(sum: v128, a: v128, b: v128, parameter: v128): v128 {
    const difference = f64x2.abs(f64x2.sub(a, b));
    const table = <usize>i32x4.extract_lane(parameter, 0);
    return f64x2.add(sum, inline.always(computePowerPair(difference, table)));
  }
}

/** The parameter is a p that is too large for a table. */
@unmanaged
export class LargePowerDiff extends DenseTerm {
  @inline add(sum: v128, a: v128, b: v128, parameter: v128): v128 {
    const difference = f64x2.abs(f64x2.sub(a, b));
    const p = f64x2.extract_lane(parameter, 0);
    return f64x2.add(
      sum,
      f64x2(Math.pow(f64x2.extract_lane(difference, 0), p), Math.pow(f64x2.extract_lane(difference, 1), p)),
    );
  }
}

@unmanaged
export class MaxAbsDiff extends DenseTerm {
  @inline add(maxAbsDiff: v128, a: v128, b: v128, absMask: v128): v128 {
    return f64x2.pmax(maxAbsDiff, v128.and(f64x2.sub(a, b), absMask));
  }
}

/** |a − b| / (|a| + |b|), and 0 for 0/0. */
@unmanaged
export class RelativeAbsDiff extends DenseTerm {
  @inline add(sum: v128, a: v128, b: v128, absMask: v128): v128 {
    const absSum = f64x2.add(v128.and(a, absMask), v128.and(b, absMask));
    return f64x2.add(sum, v128.and(f64x2.div(v128.and(f64x2.sub(a, b), absMask), absSum), f64x2.ne(a, b)));
  }
}

/** Counts the features that are nonzero in a, b or both. The parameter is 1. */
@unmanaged
export class EitherNonzero extends DenseTerm {
  @inline add(sum: v128, a: v128, b: v128, ones: v128): v128 {
    return f64x2.add(sum, v128.and(ones, v128.or(f64x2.ne(a, b), f64x2.ne(a, f64x2.neg(b)))));
  }
}

/** Counts the features where a > b, or where a < b if the parameter is −1. */
@unmanaged
export class GreaterCount extends DenseTerm {
  @inline add(sum: v128, a: v128, b: v128, direction: v128): v128 {
    const isGreater = f64x2.gt(f64x2.mul(a, direction), f64x2.mul(b, direction));
    return f64x2.add(sum, v128.and(f64x2.abs(direction), isGreater));
  }
}

/** a²b², a³b and ab³. With each text's Σ x⁴, their sums give Σ (sa − tb)⁴ for any scales s and t. */
@unmanaged
export class MomentA2b2 extends DenseTerm {
  @inline add(sum: v128, a: v128, b: v128, _parameter: v128): v128 {
    const product = f64x2.mul(a, b);
    return f64x2.add(sum, f64x2.mul(product, product));
  }
}

@unmanaged
export class MomentA3b extends DenseTerm {
  @inline add(sum: v128, a: v128, b: v128, _parameter: v128): v128 {
    return f64x2.add(sum, f64x2.mul(f64x2.mul(f64x2.mul(a, a), a), b));
  }
}

@unmanaged
export class MomentAb3 extends DenseTerm {
  @inline add(sum: v128, a: v128, b: v128, _parameter: v128): v128 {
    return f64x2.add(sum, f64x2.mul(f64x2.mul(f64x2.mul(b, b), b), a));
  }
}
