import { createJsonMatcher, readJson } from "../harness/answers.js";

function defineRolling(name, known, unknown, windowLength, step) {
  const inputs = `$CORPORA/${known} $CORPORA/${unknown}`;
  return {
    name: `${name}, window ${windowLength}, step ${step}`,
    args: `rolling ${inputs} --window ${windowLength} --step ${step} --format json`,
    readAnswer: (run) => readJson(run).windows.map(({ first }) => first),
    peer: { program: "rolling.py", args: `${inputs} ${windowLength} ${step}`, matches: createJsonMatcher() },
  };
}

export default [
  defineRolling("Federalist", "federalist/known", "federalist/joint", 1000, 100),
  defineRolling("Bleak House", "english", "english/dickens_bleak.txt", 5000, 500),
];
