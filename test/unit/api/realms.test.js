// The library runs in Node's main context, so under Jest or node:vm a caller's values have different constructors.
import { runInNewContext } from "node:vm";
import { afterAll, expect, test } from "vitest";
import * as burrows from "../../../src/api/index.ts";
import * as arrays from "../../../src/api/arrays.ts";
import { generateTexts } from "../../support/synthetic.js";

const realm = runInNewContext("this");

/** Returns a deep copy that consists of the other realm's objects, arrays and typed arrays. */
function copyToRealm(value) {
  if (ArrayBuffer.isView(value)) return realm[value[Symbol.toStringTag]].from(value);
  if (Array.isArray(value)) return realm.Array.from(value, copyToRealm);
  if (value?.constructor !== Object) return value;
  return realm.Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copyToRealm(member)]));
}

const texts = generateTexts();
const byteTexts = texts.map((text) => ({ ...text, text: Buffer.from(text.text) }));
const countResult = await burrows.count(texts, { mfw: 40 });
const fractionResult = {
  ...countResult,
  counts: countResult.counts.map((row) => Float64Array.from(row, (count) => count / 1e5)),
};
const [countTable, fractionTable] = [
  await burrows.tabulate(texts),
  await burrows.tabulate(fractionResult, { tableValues: "shares" }),
];
const matrix = { shape: [4, 2], data: Float64Array.of(1, 2, 3, 5, 8, 13, 21, 4) };
const define = { measures: { first: { metric: (a, b) => Math.abs(a[0] - b[0]) } } };
// Sends every cloneable task to its workers.
const engine = new burrows.Engine({ threads: 2, inlineBelowMs: 0 });
afterAll(() => engine.close());

test.each([
  ["texts as bytes", burrows.distances, [byteTexts]],
  ["a table of counts", burrows.count, [countResult]],
  ["a counted corpus", burrows.count, [countTable]],
  ["a tabulated table of shares", burrows.distances, [fractionTable]],
  ["options instead of an optional input", burrows.knn, [{ content: Buffer.from("1 2 a\n3 4 b\n1 3 a\n") }, { k: 2 }]],
  ["a custom measure", burrows.distances, [texts, { measure: "first", define, engine }]],
  ["the bytes of an index", (bytes) => burrows.count(burrows.loadIndex(bytes)), [burrows.encodeIndex(countTable)]],
  ["a model", burrows.attribute, [await burrows.train(texts, { mfw: 40 }), texts.slice(0, 2)]],
  ["a matrix", arrays.pairwiseDistances, [matrix]],
  ["distances", arrays.linkage, [Float64Array.of(1, 2, 3)]],
])("another realm gets the same result from %s", async (_, call, args) => {
  expect(await call(...copyToRealm(args))).toEqual(await call(...args));
});

test("an error from another realm is quoted by its message", async () => {
  const metric = runInNewContext('() => { throw new Error("metric error") }');
  await expect(burrows.distances(texts, { measure: "m", define: { measures: { m: { metric } } } })).rejects.toThrow(
    /"m" in `define` failed: metric error$/,
  );
});
