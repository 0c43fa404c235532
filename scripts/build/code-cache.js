// Runs the commands on the demo corpus, and saves the bytecode that they compiled for the launcher to start from.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";

export const sources = ["dist/.built/program"];

const CORPUS_PATH = "dist/demo";
const TEXT_PATH = `${CORPUS_PATH}/Abraham-Lincoln_1861.txt`;
const EXAMPLES_PATH = "dist/.examples";
const TABLE_PATH = "dist/warmup.csv";
const TAGGED_PATH = "dist/warmup.conllu";
const XML_PATH = "dist/warmup.xml";
const LEGACY_TEXT_PATH = "dist/warmup.txt";
const WARMUP_FILES = {
  [XML_PATH]: "<TEI><teiHeader/><text><p n='1'>tea &amp; cake</p></text></TEI>",
  [LEGACY_TEXT_PATH]: Buffer.from("Le th\xe9 est d\xe9j\xe0 pr\xeat.", "latin1"),
  [EXAMPLES_PATH]: "1 2 a\n3 4 b\n",
  [TABLE_PATH]: "text,the,of,year\na_x,9,4,1\nb_y,7,5,2\n",
  [TAGGED_PATH]: `1\tword${"\t_".repeat(8)}\n`,
};

// The long runs come first, since they may make V8 discard the bytecode of functions that they do not use.
const WARMUP_COMMANDS = [
  `sweep ${CORPUS_PATH} --format html`,
  // Long enough to start a worker.
  `sweep ${CORPUS_PATH} --measure minkowski:1.5 --norm l2 --threads 2`,
  ...["attribute", "verify"].map((name) => `${name} ${CORPUS_PATH} ${TEXT_PATH}`),
  `rolling ${CORPUS_PATH} ${TEXT_PATH} --window 1000`,
  `zeta ${CORPUS_PATH} --contrast Abraham-Lincoln --slice 1000`,
  `concordance ${CORPUS_PATH} --query upon`,
  `explain ${CORPUS_PATH}`,
  `knn -f ${EXAMPLES_PATH} -t ${EXAMPLES_PATH} -mN`,
  ...[TABLE_PATH, TAGGED_PATH, XML_PATH, LEGACY_TEXT_PATH].map((path) => `count ${path}`),
  ...["count", "collocations", "distances", "neighbours", "cluster", "consensus", "project", "sweep"].map(
    (name) => `${name} ${CORPUS_PATH}`,
  ),
];

const WARMUP_SCRIPT = `
  const { loadModule, saveCodeCache } = require("./dist/launcher.cjs");
  process.on("exit", saveCodeCache);
  // dist/piscina.cjs has a launcher of its own, whose bytecode would not be saved.
  require.cache[require.resolve("./dist/piscina.cjs")] = { loaded: true, exports: loadModule("./piscina/index.cjs") };
  loadModule("./worker.cjs");
  loadModule("./cli.cjs");`;

export function build() {
  for (const [path, content] of Object.entries(WARMUP_FILES)) writeFileSync(path, content);
  for (const command of WARMUP_COMMANDS) {
    const options = { input: WARMUP_SCRIPT, stdio: "pipe", maxBuffer: 2 ** 26 };
    execFileSync(process.execPath, ["-", ...command.split(" ")], options);
  }
  for (const path of Object.keys(WARMUP_FILES)) rmSync(path);
}
