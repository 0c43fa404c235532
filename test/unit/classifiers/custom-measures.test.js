import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { attribute, encodeModel, evaluate, loadModel, train } from "../../../src/api/index.ts";
import { deserializeModel, serializeModel } from "../../../src/classifiers/serialization/stored-model.ts";
import { expectAllClose, generateSplit } from "../../support/authored-texts.js";
import { createTempDirectory } from "../../support/run.js";

const { knownTexts, unknownTexts } = generateSplit({ textsPerAuthor: 3 });
const MODULE_SOURCE = `export const measures = {
  script: { metric: (a, b) => a.reduce((total, x, index) => total + Math.log(1 + Math.abs(x - b[index]) ** 1.5), 0) },
};`;
const formulaOptions = {
  measure: "lorentzian",
  define: { measures: { lorentzian: { formula: "sum(log(1 + abs(a - b)^p))", parameters: { p: 1 } } } },
  parameter: { p: 1.5 },
  mfw: 40,
};

function createModuleOptions() {
  const path = join(createTempDirectory({ "custom.mjs": MODULE_SOURCE }), "custom.mjs");
  return { measure: "script", define: pathToFileURL(path), mfw: 40 };
}

const listScores = ({ texts }) => texts.flatMap(({ candidates }) => candidates.map(({ score }) => score));

test.each(["delta", "centroid"])("%s gives the same results for a formula as for its function", async (classifier) => {
  const optionSets = [formulaOptions, createModuleOptions()].map((options) => ({ ...options, classifier }));
  const attributions = await Promise.all(optionSets.map((options) => attribute(knownTexts, unknownTexts, options)));
  expectAllClose(...attributions.map(listScores), 9);
  const [actual, expected] = await Promise.all(optionSets.map((options) => evaluate(knownTexts, options)));
  expect(actual.evaluations).toEqual(expected.evaluations);
});

test("the weight of a deciding feature is its term in the formula", async () => {
  const listWeights = async (measure) => {
    const { texts } = await attribute(knownTexts, unknownTexts, { classifier: "delta", measure, mfw: 40, deciding: 3 });
    return texts.flatMap(({ deciding }) => deciding.map(({ weight }) => weight));
  };
  expectAllClose(await listWeights("sum((a - b) * (a - b) / 2)"), await listWeights("quadratic"), 9);
});

test("a model file carries its definitions and parameters", async () => {
  const options = { ...formulaOptions, classifier: "centroid", scaling: "z+positive-ranks" };
  const directory = createTempDirectory({ "known.model": encodeModel(await train(knownTexts, options)) });
  const result = await attribute(loadModel(join(directory, "known.model")), unknownTexts);
  expect(result.texts).toEqual((await attribute(knownTexts, unknownTexts, options)).texts);
});

test("a model file can neither contain a function nor name a module", async () => {
  const model = await train(knownTexts, { ...createModuleOptions(), classifier: "delta" });
  expect(() => encodeModel(model)).toThrow("cannot contain the JavaScript functions");

  const stored = serializeModel(await train(knownTexts, { ...formulaOptions, classifier: "delta" }));
  stored.state.method.define = { modulePath: "/custom.mjs" };
  expect(() => deserializeModel(stored)).toThrow("but got modulePath");
});
