// From the English novels to a figure, against Matplotlib. For a report, the peer draws only the first figure.
import { createJsonMatcher } from "../harness/answers.js";
import { runBurrows } from "../harness/commands.js";

const SWEEP = { args: "sweep $CORPORA/english", extractAnswer: ({ rows }) => rows };

const DENDROGRAM = {
  args: "cluster $CORPORA/english",
  extractAnswer: ({ merges }) => merges.map(({ height }) => height),
  peerArgs: "dendrogram $CORPORA/english",
};

const PCA = {
  args: "project $CORPORA/english --segment 2000",
  extractAnswer: ({ axes }) => axes.map(({ variance }) => variance),
  peerArgs: "pca $CORPORA/english 2000",
};

/** Images are not compared. The answer comes from a separate run of the analysis that prints JSON. */
function defineFigure(name, { args, extractAnswer, peerArgs }, extension) {
  return {
    name,
    args: `${args} -o $OUTPUT/figure.${extension}`,
    readAnswer: (run) => extractAnswer(JSON.parse(runBurrows(run, `${args} --format json`))),
    peer: peerArgs && {
      program: "figures.py",
      args: `${peerArgs} $OUTPUT/figure.${extension === "html" ? "svg" : extension}`,
      // The peer may select a different word from those tied for the last MFW rank.
      matches: createJsonMatcher({ relative: 1e-3 }),
    },
  };
}

export default [
  defineFigure("sweep as a report", SWEEP, "html"),
  defineFigure("dendrogram as SVG", DENDROGRAM, "svg"),
  defineFigure("dendrogram as PNG", DENDROGRAM, "png"),
  defineFigure("PCA of 5,846 segments as PNG", PCA, "png"),
  defineFigure("PCA of 5,846 segments as a report", PCA, "html"),
];
