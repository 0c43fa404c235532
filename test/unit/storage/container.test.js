import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { deserializeFile, serializeFile } from "../../../src/storage/container.ts";
import { readStoredFile, readStoredKind } from "../../../src/storage/files.ts";
import { InputError } from "../../../src/utils/errors.ts";
import { createTempDirectory } from "../../support/run.js";

/** @type {import("../../../src/storage/container.ts").StoredFormat<unknown>} */
const modelFormat = { kind: "model", version: 1, hint: "Train it again." };
const content = {
  names: ["Ærø", "a\nb"],
  labels: { $array: "a user's column" },
  blocks: [{ values: Float64Array.of(0.1, -0, 1e300), columns: Uint32Array.of(7, 8, 9, 10).subarray(1), none: null }],
  empty: new Int32Array(0),
  bytes: Uint8Array.of(1, 2, 3),
};
const encodeFile = (value, format = modelFormat) => Buffer.concat(serializeFile(format, value));
const decodeFile = (bytes, format = modelFormat) => deserializeFile(format, bytes, "x.model");
const file = encodeFile(content);

test("content survives a round trip, with its arrays in shared memory", () => {
  const decodedContent = decodeFile(file);
  expect(decodedContent).toEqual(content);
  expect(decodedContent.blocks[0].values.buffer).toBeInstanceOf(SharedArrayBuffer);
});

test("any nesting of data and arrays survives a round trip", async () => {
  const leaf = fc.oneof(fc.string({ unit: "binary" }), fc.integer(), fc.float64Array(), fc.uint16Array());
  await fc.assert(
    fc.property(fc.array(fc.record({ leaf, leaves: fc.array(leaf) })), (value) => {
      expect(decodeFile(encodeFile(value))).toEqual(value);
    }),
  );
});

test("a change to any one byte is rejected", () => {
  for (let offset = 0; offset < file.length; offset++) {
    const corruptFile = Buffer.from(file);
    corruptFile[offset] ^= 1;
    expect(() => decodeFile(corruptFile), `byte ${offset}`).toThrow(InputError);
  }
});

test("a file that ends early is reported as truncated", () => {
  for (let length = 8; length < file.length; length++)
    expect(() => decodeFile(file.subarray(0, length))).toThrow(/^x.model is truncated.* Train it again.$/);
});

test("every other error states its reason", () => {
  const inconsistentFormat = { ...modelFormat };
  inconsistentFormat.isValid = ({ absent }) => absent.length > 0;
  expect(() => decodeFile(Buffer.concat([file, Buffer.of(0)]))).toThrow("x.model is corrupt");
  expect(() => decodeFile(Buffer.alloc(0))).toThrow("x.model is empty");
  expect(() => decodeFile(Buffer.from("Call me Ishmael."))).toThrow("x.model is not a model of burrows");
  expect(() => decodeFile(file, { ...modelFormat, kind: "saved index" })).toThrow(
    "x.model is a model, not a saved index",
  );
  expect(() => decodeFile(encodeFile(content, { ...modelFormat, version: 2 }))).toThrow(/version 2.*Update burrows/);
  expect(() => decodeFile(file, inconsistentFormat)).toThrow("content is inconsistent");
  expect(() => decodeFile(encodeFile({ $array: ["Float64Array", 0, 9] }))).toThrow("content is inconsistent");
});

test("files are read by path, and recognized by their content", () => {
  const directory = createTempDirectory({ "a.bin": file, "b.model": "text" });
  expect(readStoredFile(modelFormat, join(directory, "a.bin"))).toEqual(content);
  const kinds = ["a.bin", "b.model", "absent", "."].map((name) => readStoredKind(join(directory, name)));
  expect(kinds).toEqual(["model", undefined, undefined, undefined]);
  expect(() => readStoredFile(modelFormat, join(directory, "absent"))).toThrow(/Cannot read .*absent: no such file/);
});
