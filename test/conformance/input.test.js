import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { collocations, count, inspect } from "../../src/api/index.ts";
import { parseWordList } from "../../src/corpus/tables/lists.ts";
import { getFeatureNames, selectColumns } from "../../src/features/select.ts";
import { tabulate } from "../../src/features/tables/tabulate.ts";
import { createTempDirectory, parseCsv } from "../support/run.js";
import { getCorpusPath, getReferencePath, SHARED_DIRECTORY } from "../support/shared.js";
import { readCorpus } from "../unit/corpus/support.js";
import { countWordsByText, createSettings, job } from "../unit/features/support.js";

describe.skipIf(!SHARED_DIRECTORY)("real TEI", () => {
  test("gives its authors", async () => {
    const notices = [];
    const { texts } = await count(getCorpusPath("tei"), { onNotice: (notice) => notices.push(notice) });
    expect(texts.map(({ author }) => author)).toEqual([
      "Lyall, Edna [pseud.]",
      "Ward, Humphry, Mrs.",
      "Jerome, Jerome K.",
      "Αἰσχύλος".normalize(),
      "Εὐριπίδης".normalize(),
    ]);
    expect(notices[0]).toContain("5 authors (from TEI headers)");
  });

  test("has the counts of its bodies with notes, speakers and tags removed by regular expressions", async () => {
    const bodies = readdirSync(getCorpusPath("tei")).map((file) => [
      file.replace(".xml", ".txt"),
      /<body[^>]*>(.*)<\/body>/s
        .exec(readFileSync(getCorpusPath("tei", file), "utf8"))[1]
        .replace(/<!--.*?-->|<(speaker|stage|note)\b.*?<\/\1>/gs, " ")
        .replace(/<\/?(hi|emph|corr|foreign|milestone)\b[^>]*>/g, "")
        .replace(/<[^>]*>|&\w+;/g, " "),
    ]);
    const texts = await countWordsByText(getCorpusPath("tei"));
    expect(texts).toEqual(await countWordsByText(createTempDirectory(Object.fromEntries(bodies))));
    const words = texts.flatMap(({ wordCounts }) => Object.keys(wordCounts));
    for (const word of ["eltec", "zenodo", "burnard", "dracor", "perseus"]) expect(words).not.toContain(word);
  });
});

describe.skipIf(!SHARED_DIRECTORY)("the reference corpora", () => {
  test.each(["english", "german"])("give exactly the top 5,000 words of %s and their counts", async (name) => {
    const { features, counts } = await count(getCorpusPath(name));
    const expectedRows = parseCsv(readFileSync(getReferencePath("sweep", `${name}-words.csv`), "utf8"));
    expect(features.map((word, column) => [word, counts.reduce((sum, row) => sum + row[column], 0)])).toEqual(
      expectedRows.map((row) => [String(row.word), row.count]),
    );
  });

  test("give no warnings for the English novels", async () => {
    expect((await inspect(getCorpusPath("english"))).warnings).toEqual([]);
  });
});

test.skipIf(!SHARED_DIRECTORY)("stylo's table and word list are read unchanged", async () => {
  const path = getReferencePath("stylo", "expected", "table_with_frequencies.txt");
  const [header, ...lines] = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.replaceAll('"', "").split(" "));
  const { table, texts } = await readCorpus(path);
  expect([texts.map(({ name }) => name), table.unit]).toEqual([header, "percent"]);
  expect(table.counts.map((row) => [...row])).toEqual(
    header.map((_, index) => lines.map((cells) => Number(cells[index + 1]))),
  );
  const words = await parseWordList(readFileSync(getReferencePath("stylo", "expected", "wordlist.txt")));
  expect(words.slice(0, lines.length)).toEqual(table.features);
});

describe.skipIf(!SHARED_DIRECTORY)("the substitute for Schmidt's corpus", () => {
  test.each([
    ["colloc", 1],
    ["colloc-filtered", 5],
  ])("gives the list %s, as a result and as features", async (listName, minLength) => {
    const lists = JSON.parse(readFileSync(getReferencePath("timbl/schmidt-de/expected/features.json"), "utf8"));
    const expected = lists[listName];
    const directories = ["train", "test"].map((split) => getReferencePath("timbl/schmidt-de", split));
    const options = { keep: "hyphens", label: "name" };
    expect((await collocations(directories, { ...options, minLength })).collocations).toMatchObject(
      expected.map(({ pair, count, t }) => ({ words: pair.join(" "), count, score: expect.closeTo(t, 10) })),
    );
    const settings = createSettings({ ...options, features: `collocations:${minLength}` });
    const table = await tabulate(directories, settings, job, { maxMfw: 100 });
    expect(getFeatureNames(table, selectColumns(table, {}, [100], job))).toEqual(
      expected.map(({ pair }) => pair.join(" ")),
    );
  });
});
