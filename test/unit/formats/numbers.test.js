import * as fc from "fast-check";
import { expect, it } from "vitest";
import { encodeFragments } from "../../../src/formats/numbers.ts";
import { createRandom } from "../../support/random.js";

const encodeToString = (...fragments) =>
  String(Buffer.concat([...encodeFragments(fragments)].map((chunk) => Buffer.from(chunk))));

it("writes integers of every length as JavaScript does", async () => {
  const edges = [...Array.from({ length: 10 }, (_, power) => [10 ** power - 1, 10 ** power]).flat(), 2 ** 32 - 1];
  const anyInteger = fc.oneof(fc.constantFrom(...edges), fc.nat(1200), fc.integer({ min: 0, max: 2 ** 32 - 1 }));
  expect(encodeToString(Uint32Array.from(edges))).toBe(edges.join(","));
  await fc.assert(
    fc.property(fc.array(anyInteger), (integers) => {
      expect(encodeToString(Uint32Array.from(integers))).toBe(integers.join(","));
    }),
  );
});

function expectSameAsString(floats) {
  const cells = encodeToString(Float64Array.from(floats)).split(",");
  expect(floats.filter((value, index) => cells[index] !== String(value)).slice(0, 5)).toEqual([]);
}

it("writes floats as JavaScript does, at powers of two and ten and at ties", () => {
  const powers = Array.from({ length: 160 }, (_, step) => [2 ** (step - 80), Number(`1e${(step >> 2) - 20}`)]).flat();
  const adjacentValues = powers.flatMap((power) =>
    [-2, -1, 0, 1, 2, 3, 6].map((steps) => power * (1 + steps * 2 ** -53)),
  );
  const ties = Array.from({ length: 4000 }, (_, step) => 2 ** (42 + (step % 10)) + step / 64);
  const specialValues = [0, -0, NaN, Infinity, -Infinity, 5e-324, -Number.MAX_VALUE, -1, -0.0000012345678901234567];
  expectSameAsString([...adjacentValues, ...ties, ...specialValues]);
});

it("writes random floats of every magnitude and precision as JavaScript does", () => {
  const random = createRandom(1);
  const floats = Array.from(
    { length: 50_000 },
    () => (random() + random() * 2 ** -30 - 0.3) * 10 ** (26 * random() - 8),
  );
  expectSameAsString([...floats, ...floats.map((value, index) => Number(value.toPrecision(1 + (index % 17))))]);
});

it("keeps text and numbers in order, however long each is", () => {
  const fragments = [0, 3, 9000, 9000, 40_000, 1].flatMap((length) => [
    "é紫𐌰".repeat(length),
    new Float32Array(length).fill(0.5),
    ";",
  ]);
  expect(encodeToString(...fragments) === fragments.join("")).toBe(true);
});
