// The examples of the manual, and the files that they name.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "./run.js";

/** package.test.js tests installation, and slurm-trial.sh tests the job array. */
const SKIPPED_PATTERN = /^(npm|\.\/job-array\.sh) /;

export const readProjectFile = (path) => readFileSync(join(PROJECT_ROOT, path), "utf8");

/** Returns the blocks of a page in `languages`. A `text` block has lines that the example before it must print. */
export function extractExamples(page, languages) {
  const blocks = [...readProjectFile(page).matchAll(/^```(\w*)\n([^]*?)^```/gm)].map(([, language, code]) => ({
    language,
    code,
  }));
  return blocks
    .map((block, index) => ({
      ...block,
      expectedOutput: blocks[index + 1]?.language === "text" ? blocks[index + 1].code : "",
    }))
    .filter(({ language, code }) => languages.includes(language) && !SKIPPED_PATTERN.test(code));
}

/** Returns the files that the examples name. Texts of the demo corpus are used as the novels. */
export function createExampleFiles() {
  const messages = readdirSync(join(PROJECT_ROOT, "dist/demo")).map((name) => readProjectFile(`dist/demo/${name}`));
  const files = {
    "novels.csv": "file,genre\n",
    "collaboration.txt": `CHAPTER 1\n${messages[2]}\nCHAPTER 2\n${messages[5]}`,
    "train.data": "1,red,5,1,a\n2,red,4,2,a\n9,blue,1,8,b\n8,blue,2,9,b\n",
    "test.data": "7,blue,1,7,b\n",
  };
  for (const [index, author] of ["doyle", "hardy", "eliot", "gaskell", "trollope", "gissing"].entries()) {
    const [early, middle, late] = messages.slice(3 * index);
    files[`novels/${author}_early.txt`] = early;
    files[`novels/${author}_middle.txt`] = middle;
    files[`disputed/${author}_late.txt`] = late;
    for (const [part, message] of messages.slice(18 + 2 * index, 20 + 2 * index).entries())
      files[`letters/${author}_letter${part}.txt`] = message;
    files[`problems/${author}/known01.txt`] = early;
    files[`problems/${author}/unknown.txt`] = late;
    files["novels.csv"] += `${author}_early,romance\n${author}_middle,satire\n`;
  }
  return files;
}
