import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { attribute, encodeModel, loadModel, train } from "../../../../src/api/index.ts";
import { serializeModel } from "../../../../src/classifiers/serialization/stored-model.ts";
import { generateSplit } from "../../../support/authored-texts.js";
import { omitProvenance } from "../../../support/results.js";
import { createTempDirectory, PROJECT_ROOT } from "../../../support/run.js";

const { knownTexts, unknownTexts } = generateSplit();
const model = await train(knownTexts, { mfw: 50 });
const modelBytes = encodeModel(model);
const getFixturePath = (name) => join(PROJECT_ROOT, "test/fixtures", name);
const createModelFile = (content, name = "known.model") => join(createTempDirectory({ [name]: content }), name);

/** Returns the distinct key paths of `value` in order, without array indices. */
function listKeyPaths(value, path = "") {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value))
    return value === undefined ? [] : [path];
  const paths = Object.entries(value).flatMap(([key, item]) =>
    listKeyPaths(item, Array.isArray(value) ? path : `${path}.${key}`),
  );
  return [...new Set(paths)];
}

test.for(["ridge", "delta", "centroid", "knn", "svm", "nsc"])(
  "a saved %s model gives the results of its known texts",
  async (classifier) => {
    const options = { classifier, features: "words+chars:3+collocations:1+surface", keepCase: true, mfw: 60 };
    const path = createModelFile(encodeModel(await train(knownTexts, options)), "any-name.bin");
    expect((await attribute(path, unknownTexts, { secondOpinion: true })).texts).toEqual(
      (await attribute(knownTexts, unknownTexts, { ...options, secondOpinion: true })).texts,
    );
  },
);

test("a version 1 file gives its recorded results", async () => {
  const recording = JSON.parse(readFileSync(getFixturePath("version-1.model.json"), "utf8"));
  const result = await attribute(getFixturePath("version-1.model"), recording.unknown, { secondOpinion: true });
  expect(result.texts).toMatchObject(
    recording.texts.map((text) => ({ ...text, probability: expect.closeTo(text.probability, 10) })),
  );
});

test("a version 1 file keeps its content and its tokenizer when it is written again", () => {
  const storedModel = loadModel(getFixturePath("version-1.model"));
  expect(loadModel(encodeModel(storedModel))).toEqual(storedModel);
  expect(storedModel.vocabulary.tokenization.tokenizer).toBe("legacy");
});

test("the optional fields and kNN's state have their stored keys", async () => {
  const options = { classifier: "knn", features: "collocations:1@20", keep: "digits", segment: 100 };
  const { vocabulary, state } = serializeModel(await train(knownTexts, options));
  expect(listKeyPaths(vocabulary).join(" ")).toBe(
    ".tokenising.keepCase .tokenising.keep .tokenising.segment .tokenising.features .tokenising.tokenizer .blocks.spec.name .blocks.spec.kind " +
      ".blocks.spec.n .blocks.spec.shortestWord .blocks.spec.size .blocks.spellings.bytes .blocks.spellings.offsets .weights",
  );
  expect(listKeyPaths(state).join(" ")).toBe(
    ".rows.width .rows.starts .rows.columns .rows.values .centroids .authors .authorCount .method.measure " +
      ".method.transform .method.norm .method.scaling .voting.k .voting.weighting .voting.decay .voting.bins",
  );
});

test("a file stores every field of the model, and not its provenance", () => {
  expect(model).toHaveProperty("provenance");
  const toJson = (value) => JSON.stringify(value, (_key, item) => (ArrayBuffer.isView(item) ? item.join() : item));
  const loadedModel = loadModel(modelBytes);
  expect(loadedModel).not.toHaveProperty("provenance");
  expect(JSON.parse(toJson(loadedModel))).toEqual(JSON.parse(toJson(omitProvenance(model))));
});

test.for([
  ["truncated", modelBytes.subarray(0, -100), /is truncated.*burrows train/],
  ["changed in one bit", modelBytes.with(-500, modelBytes.at(-500) ^ 1), /is corrupt.*burrows train/],
  ["of a newer version", modelBytes.with(24, 9), /version 9.*Update burrows/],
  ["empty", "", /is empty/],
  ["of another format", "plain words", /is not a model/],
])("a file that is %s is rejected in one line", async ([, content, message]) => {
  const error = await attribute(createModelFile(content), unknownTexts).catch((reason) => reason);
  expect([error.name, error.message.split("\n")]).toEqual(["InputError", [expect.stringMatching(message)]]);
});

test.for([
  ["an extra author", (copy) => copy.authors.push("more")],
  ["a weight that is NaN", (copy) => (copy.state.weights[3] = NaN)],
  ["a block beyond the last column", (copy) => (copy.state.blocks.at(-1).endColumn += 1)],
  ["a column beyond the width", (copy) => (copy.baseline.state.rows.columns[0] = 1e6)],
  ["an unknown classifier", (copy) => (copy.classifier = "forest")],
])("a file with %s is rejected although its checksum matches", ([, corruptModel]) => {
  const copy = loadModel(modelBytes);
  expect(copy.authors).toEqual(model.authors);
  corruptModel(copy);
  const corruptBytes = encodeModel(copy);
  expect(() => loadModel(corruptBytes)).toThrow(/its content is inconsistent/);
});

test.for([
  [{ mfw: 10 }, "mfw", "The model is already fitted. Pass `mfw` to burrows train."],
  [{ verify: true }, "verify", "`verify` needs the known texts"],
])("a model rejects the options %j", async ([options, option, message]) => {
  await expect(attribute(model, unknownTexts, options)).rejects.toMatchObject({
    code: "CONFLICTING_OPTIONS",
    option,
    message: expect.stringContaining(message),
  });
});
