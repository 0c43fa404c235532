import { createJsonMatcher, readJson } from "../harness/answers.js";

function defineZeta(name, corpus, contrast, sliceLength) {
  return {
    name: `${name}, slices of ${sliceLength}`,
    args: `zeta $CORPORA/${corpus} --contrast ${contrast} --slice ${sliceLength} --format json`,
    readAnswer: (run) => readJson(run).preferred[0].craig,
    peer: {
      program: "zeta.py",
      args: `$CORPORA/${corpus} ${contrast} ${sliceLength}`,
      matches: createJsonMatcher({ absolute: 1e-9 }),
    },
  };
}

export default [
  defineZeta("Hamilton against Madison", "federalist/known", "Hamilton,Madison", 1000),
  defineZeta("Hardy against all others", "english", "hardy", 3000),
];
