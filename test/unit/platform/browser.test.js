// The browser's implementations use only standard APIs, so they can be compared with Node's here.
import { deflateRawSync, deflateSync, gzipSync, zstdCompressSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import * as browserPlatform from "../../../src/platform/browser/index.ts";
import * as nodePlatform from "../../../src/platform/node/index.ts";
import { createMemorySource } from "../../../src/storage/byte-sources.ts";
import { createZip } from "../../support/file-formats.js";

const text = "größer 𐌰 word ".repeat(9000);
const bytes = Buffer.from(text);

describe.each([
  ["node", nodePlatform],
  ["browser", browserPlatform],
])("on %s", (_, platform) => {
  const decompressText = (...args) => platform.decodeUtf8(platform.decompressBytes(...args));

  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["deflate-raw", deflateRawSync],
    ["zstd", zstdCompressSync],
  ])("%s is decompressed up to maxBytes", (format, compressBytes) => {
    expect(decompressText(format, compressBytes(bytes), bytes.length) === text).toBe(true);
    expect(platform.decompressBytes(format, compressBytes(bytes), bytes.length - 1)).toBeUndefined();
  });

  test("gzip members are concatenated, checksums are verified, and only deflate may end early", () => {
    const [gzip, deflate] = [gzipSync("one "), deflateSync("one ", { level: 0 })];
    expect(decompressText("gzip", Buffer.concat([gzip, gzip]), 99)).toBe("one one ");
    expect(decompressText("deflate", deflate.subarray(0, -4), 99)).toBe("one ");
    expect(() => decompressText("gzip", gzip.subarray(0, -4), 99)).toThrow(/end of file|buffer error/);
    expect(() => decompressText("deflate", Uint8Array.from(deflate).with(8, 0), 99)).toThrow("incorrect data check");
  });

  test("byte sequences are found, and ranges are decoded", () => {
    const sample = platform.encodeUtf8("aaéab");
    const patterns = [platform.encodeUtf8("ab"), platform.encodeUtf8("ba"), 0x61];
    expect(patterns.map((pattern) => platform.findBytes(sample, pattern, 1))).toEqual([4, -1, 1]);
    expect([platform.decodeUtf8(sample, 2, 5), platform.decodeLatin1(sample, 2, 4)]).toEqual(["éa", "Ã©"]);
  });
});

test("both platforms list the same zip entries", async () => {
  const archive = createMemorySource("a.zip", createZip({ "a/": {}, "a/größer.txt": text, "b.txt": "" }));
  const entries = await nodePlatform.listZipEntries(archive);
  expect(entries.map(({ name }) => name)).toEqual(["a/größer.txt", "b.txt"]);
  expect(await browserPlatform.listZipEntries(archive)).toEqual(entries);
});

test("a browser rejects a path with an InputError", () => {
  expect(() => browserPlatform.statPath("novels")).toThrow(
    expect.objectContaining({ name: "InputError", code: "UNREADABLE_FILE" }),
  );
});
