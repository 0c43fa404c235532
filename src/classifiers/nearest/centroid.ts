// The nearest-centroid classifier: it predicts the author whose mean vector is nearest.
import { groupBy } from "../../utils/lists.ts";
import { computeSparseFrequencies, stackRows } from "../shared/rows.ts";
import { defineFitMethods, fitNearest, nearestNeighborClassifier } from "./nearest-neighbor.ts";

export const centroidClassifier: typeof nearestNeighborClassifier = {
  ...nearestNeighborClassifier,

  ...defineFitMethods((trainingRows, method) => {
    const state = fitNearest(trainingRows, method);
    const { authorIds, selection } = trainingRows;
    const rowsByAuthor = groupBy(authorIds.keys(), (row) => authorIds[row]).sort(
      ([a], [b]) => authorIds[a] - authorIds[b],
    );
    const rows = stackRows(state.rows, computeSparseFrequencies(selection, rowsByAuthor));
    return { ...state, rows, hasCentroids: true };
  }),
};
