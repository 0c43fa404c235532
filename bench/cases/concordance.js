import { readJson } from "../harness/answers.js";

function defineConcordance(corpus, query) {
  return {
    name: `${query} in ${corpus}`,
    args: `concordance $CORPORA/${corpus} --query ${query} --format json`,
    readAnswer: (run) => readJson(run).queries[0].occurrences.length,
  };
}

export default [
  defineConcordance("federalist/known", "upon"),
  defineConcordance("english", "mary"),
  defineConcordance("english", "chars:4=ilst"),
];
