import { expect, test } from "vitest";
import { sortByPath } from "../../../src/corpus/names.ts";

test.for(["NFC", "NFD"])("paths in %s are sorted by the code points of their composed form", (form) => {
  const files = ["Čapek", "Zola", "Austen", "Dumas"].map((name) => ({ file: name.normalize(form) }));
  expect(sortByPath(files).map(({ file }) => file.normalize())).toEqual(["Austen", "Dumas", "Zola", "Čapek"]);
});
