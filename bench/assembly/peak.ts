// The peak throughput of 128-bit arithmetic: one multiplication and one addition per element, with no loads.

/** Runs `iterationCount` iterations on 24 elements, and returns a checksum that keeps the loop from being removed. */
export function runMultiplyAdds(iterationCount: i32, factor: f64): f64 {
  const factors = f64x2.splat(factor);
  let s0 = f64x2.splat(1),
    s1 = f64x2.splat(2),
    s2 = f64x2.splat(3),
    s3 = f64x2.splat(4),
    s4 = f64x2.splat(5),
    s5 = f64x2.splat(6);
  let s6 = f64x2.splat(7),
    s7 = f64x2.splat(8),
    s8 = f64x2.splat(9),
    s9 = f64x2.splat(10),
    s10 = f64x2.splat(11),
    s11 = f64x2.splat(12);
  for (let iteration = 0; iteration < iterationCount; iteration++) {
    s0 = multiplyAdd(s0, factors);
    s1 = multiplyAdd(s1, factors);
    s2 = multiplyAdd(s2, factors);
    s3 = multiplyAdd(s3, factors);
    s4 = multiplyAdd(s4, factors);
    s5 = multiplyAdd(s5, factors);
    s6 = multiplyAdd(s6, factors);
    s7 = multiplyAdd(s7, factors);
    s8 = multiplyAdd(s8, factors);
    s9 = multiplyAdd(s9, factors);
    s10 = multiplyAdd(s10, factors);
    s11 = multiplyAdd(s11, factors);
  }
  return (
    getFirstLane(s0) +
    getFirstLane(s1) +
    getFirstLane(s2) +
    getFirstLane(s3) +
    getFirstLane(s4) +
    getFirstLane(s5) +
    getFirstLane(s6) +
    getFirstLane(s7) +
    getFirstLane(s8) +
    getFirstLane(s9) +
    getFirstLane(s10) +
    getFirstLane(s11)
  );
}

function multiplyAdd(value: v128, factor: v128): v128 {
  return f64x2.add(f64x2.mul(value, factor), factor);
}

function getFirstLane(value: v128): f64 {
  return f64x2.extract_lane(value, 0);
}
