import { expect, test } from "vitest";
import * as burrows from "../../../src/api/index.ts";
import { encodeResult } from "../../support/encode-result.js";
import { createTempDirectory, runBurrows } from "../../support/run.js";
import { readCorpus } from "./support.js";

const WORDS = "the and of to a in that it was he she for".split(" ");
const NAMES = ["ann_one", "ann_two", "bob_one", "bob_two"];
const generateText = (seed) =>
  Array.from({ length: 300 }, (_, i) => WORDS[((i * i) % (seed + 17)) % WORDS.length]).join(" ");

/** For each analysis and format, the file names to save it under. A .txt name does not reveal the format. */
const OUTPUTS = {
  count: {
    csv: "a.csv a.txt",
    json: "a.json a.txt",
    npy: "a.npy a.txt",
    arrow: "a.arrow a.txt",
    "arrow-stream": "a.arrows",
    stylo: "a.txt",
    wordlist: "a.txt",
  },
  cluster: { newick: "a.nwk a.txt", csv: "a.txt" },
  distances: { csv: "a.txt" },
  collocations: { csv: "a.txt" },
  sweep: { csv: "a.txt" },
  inspect: { csv: "a.csv a.txt" },
  neighbours: { csv: "redirected" },
};

/** The figures' libraries load faster in the command than in a test. */
const COMMAND_OUTPUTS = {
  "count --shard 1/2": "a.part",
  "cluster --format svg": "a.svg a.txt",
  "cluster --format html": "a.html a.txt",
  "cluster --format png": "a.png",
};

test("no result among the texts is read as a text, whatever its name", async () => {
  const files = Object.fromEntries(NAMES.map((name, index) => [`${name}.txt`, generateText(index)]));
  const corpusPath = createTempDirectory(files);
  const addFiles = (names, bytes) => {
    expect(bytes.length).toBeGreaterThan(0);
    for (const name of names.split(" ")) files[`${Object.keys(files).length}${name}`] = bytes;
  };
  for (const [analysisName, namesByFormat] of Object.entries(OUTPUTS)) {
    const result = await { ...burrows }[analysisName](corpusPath, analysisName === "sweep" ? { mfw: 10 } : {});
    for (const [format, names] of Object.entries(namesByFormat))
      addFiles(names, await encodeResult(analysisName, result, format));
  }
  addFiles("a.burrows a.txt", burrows.encodeIndex(await burrows.tabulate(corpusPath)));
  for (const [command, names] of Object.entries(COMMAND_OUTPUTS))
    addFiles(names, runBurrows(...command.split(" "), corpusPath, { encoding: "buffer" }).stdout);

  const { texts, notices } = await readCorpus(createTempDirectory(files));
  expect(texts.map(({ name }) => name)).toEqual(NAMES);
  expect(Object.keys(files)).toHaveLength(NAMES.length + 28);
  expect(notices.filter((notice) => !notice.startsWith("Not read as texts"))).toEqual([]);
});
