import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test("mutated files of every format give texts or a clear error, within a limit on memory", () => {
  const args = ["--max-old-space-size=256", "test/support/fuzz-readers.js", "1", "600"];
  // The timeout only ends a hang.
  const report = JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", timeout: 60_000 }));
  expect(report.failures).toEqual([]);
  expect(Math.min(report.readCount, report.rejectedCount)).toBeGreaterThan(100);
}, 70_000);
