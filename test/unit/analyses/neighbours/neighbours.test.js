import { distances, neighbours } from "burrows";
import { expect, test } from "vitest";
import { findNearestColumns } from "../../../reference/clustering.js";
import { generateTexts } from "../../../support/synthetic.js";

const texts = generateTexts();

test.each([false, true])("neighbors are the nearest of the full matrix (otherWorks: %s)", async (otherWorks) => {
  const options = { segment: 300, measure: "burrows", mfw: 100 };
  const { texts: segments, distances: matrix } = await distances(texts, options);
  const isCandidate = (a, b) => (otherWorks ? segments[a].work !== segments[b].work : a !== b);
  const expected = matrix.map((row, text) => findNearestColumns(row, 4, (column) => isCandidate(text, column)));
  const result = await neighbours(texts, { ...options, k: 4, otherWorks });
  expect(result.neighbours).toEqual(expected);
  expect(result.distances).toEqual(expected.map((columns, text) => columns.map((column) => matrix[text][column])));
});

test("one work has no neighbors in other works", async () => {
  await expect(neighbours(texts.slice(0, 1), { segment: 100, otherWorks: true })).rejects.toThrow("only one work");
});
