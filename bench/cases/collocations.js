import { parseCsvBody } from "../harness/answers.js";

function defineCollocations(corpusName, corpus, minLength) {
  return {
    name: `${corpusName}, words of ${minLength}+ letters`,
    args: `collocations $CORPORA/${corpus} --min-length ${minLength}`,
    readAnswer: ({ stdout }) => parseCsvBody(stdout).map(([collocation]) => collocation),
    peer: {
      program: "count.py",
      args: `$CORPORA/${corpus} collocations:${minLength} 100`,
      matches: (collocations, { stdout }) => collocations.join() === stdout.trimEnd(),
    },
  };
}

export default [
  defineCollocations("Federalist", "federalist/known", 5),
  defineCollocations("English novels", "english", 1),
];
