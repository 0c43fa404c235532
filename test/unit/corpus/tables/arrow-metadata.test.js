import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { describe, expect, test } from "vitest";
import { assertValidArrowMetadata } from "../../../../src/corpus/tables/arrow-metadata.ts";
import { openArrow } from "../../../../src/corpus/tables/arrow.ts";

const COLUMNS = { name: ["ann_x", "bob_y"], the: [9, 7], of: [4, 5], tags: [["a"], ["b", null]] };

/** Returns the error of decoding `bytes` in which the integer at `offset` is replaced by `value`, if there is one. */
function findError(bytes, offset, value) {
  const corruptBytes = Buffer.from(bytes);
  corruptBytes.writeInt32LE(value, offset);
  try {
    const { schema, readColumns } = openArrow(corruptBytes);
    return void readColumns([...schema.keys()]);
  } catch (error) {
    return error;
  }
}

describe.each(["file", "stream"])("an Arrow %s", (format) => {
  const bytes = tableToIPC(tableFromArrays(COLUMNS), { format });

  test("is accepted if it is intact", () => {
    expect(() => assertValidArrowMetadata(bytes)).not.toThrow();
  });

  // Without the check, the decoder would allocate 2^30 objects for each vector.
  test.each([2 ** 30, -8])("is read or rejected with %i instead of any integer", (value) => {
    const offsets = Array.from({ length: bytes.length >> 2 }, (_, index) => 4 * index);
    const lengthErrors = offsets
      .map((offset) => findError(bytes, offset, value))
      .filter((error) => /its metadata declares -?\d+ bytes/.test(error?.message));
    expect(lengthErrors.length).toBeGreaterThan(10);
    expect(new Set(lengthErrors.map(({ code }) => code))).toEqual(new Set(["CORRUPT_FILE"]));
  });
});
