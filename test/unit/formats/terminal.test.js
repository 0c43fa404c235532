import { expect, test } from "vitest";
import { alignColumns, formatTablePreview } from "../../../src/formats/terminal.ts";

test("numbers are right-aligned, text is left-aligned and escaped, and no line ends in a space", async () => {
  const rows = [
    ["a\x1b", 12, "9.5%", null],
    ["Brontë", 0.5, null, "x"],
  ];
  expect((await alignColumns(["name", "n", "fraction", "note"], rows)).split("\n")).toEqual([
    "name         n  fraction  note",
    "a\\x1b       12      9.5%",
    "Brontë  0.5000            x",
    "",
  ]);
});

test("wide characters take two columns, and combining marks none", async () => {
  expect(
    await alignColumns(
      ["name", "n"],
      [
        ["紫式部", 1],
        ["e\u0301", 2],
      ],
    ),
  ).toBe("name    n\n紫式部  1\ne\u0301       2\n");
});

test("a preview omits the columns that do not fit, and says so", async () => {
  const table = { header: ["text", "first", "second", "third", "fourth"], rows: [["a", Uint32Array.of(1, 2, 3, 4)]] };
  expect(await formatTablePreview(table, 30)).toMatch(
    /^text +first +second +third\na +1 +2 +3\n\n.*first 1 row and 4 columns\./,
  );
});
