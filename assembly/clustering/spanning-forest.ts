// Single linkage as a minimum spanning tree, by Borůvka's algorithm. Each pass over the upper triangle joins every
// component to its nearest one, so there are few passes and the matrix need not be stored.
import { allocateArray, createStruct } from "../engine/arena";
import { Ptr } from "../engine/pointer";
import { createIndexSequence } from "../matrix/sort";
import { Dendrogram, findRoot } from "./dendrogram";
import { NearestClusters } from "./nearest-clusters";

@unmanaged
export class SpanningForest {
  dendrogram: Dendrogram;
  /** Each text's nearest neighbor in another component. */
  search: NearestClusters;
  /** Between passes, the first text of each text's component. */
  components: Ptr<u32>;
  /** Indexed by a component's first text: the source text of its shortest outgoing edge. */
  edgeSources: Ptr<u32>;
}

/** Returns the state of Borůvka's algorithm, which records its edges in `dendrogram`. */
export function createSpanningForest(dendrogram: Dendrogram): SpanningForest {
  const forest = createStruct<SpanningForest>();
  forest.dendrogram = dendrogram;
  forest.search = NearestClusters.create(dendrogram.textCount);
  forest.components = createIndexSequence(dendrogram.textCount);
  forest.edgeSources = allocateArray<u32>(dendrogram.textCount);
  return forest;
}

/** Updates the shortest edges between components with `cells`, the distances from `text` to all later texts. */
export function searchForestRow(forest: SpanningForest, text: u32, cells: Ptr<f64>): void {
  if (!ASC_NO_ASSERT) assert(text < forest.dendrogram.textCount, "text must be below textCount");
  const search = forest.search;
  const nextText = text + 1;
  const length = forest.dendrogram.textCount - nextText;
  const components = forest.components.offsetBy(nextText);
  const bounds = search.distances.offsetBy(nextText);
  const component = forest.components[text];
  const componentIds = i32x4.splat(component);
  let rowBound = f64x2.splat(search.distances[text]);
  for (let i: u32 = 0; i < length; i += 4) {
    const even = f64x2.lt(cells.loadVector(i), f64x2.pmax(rowBound, bounds.loadVector(i)));
    const odd = f64x2.lt(cells.offsetBy(i).loadVector(2), f64x2.pmax(rowBound, bounds.offsetBy(i).loadVector(2)));
    const isSameComponent = i32x4.eq(components.loadVector(i), componentIds);
    if (!v128.any_true(v128.andnot(v128.shuffle<i32>(even, odd, 0, 2, 4, 6), isSameComponent))) continue;
    for (let j = i; j < min(i + 4, length); j++) {
      if (components[j] != component) search.updatePair(text, nextText + j, cells[j]);
    }
    rowBound = f64x2.splat(search.distances[text]);
  }
}

/** Ends a pass by joining each component to its nearest one. Returns the number of components that remain. */
export function mergeForestComponents(forest: SpanningForest): u32 {
  const dendrogram = forest.dendrogram;
  const textCount = dendrogram.textCount;
  const components = forest.components;
  const edgeSources = forest.edgeSources;
  const distances = forest.search.distances;
  for (let text: u32 = 0; text < textCount; text++) {
    const component = components[text];
    edgeSources[text] = component == text ? text : textCount;
    if (distances[text] < distances[edgeSources[component]]) edgeSources[component] = text;
  }
  for (let text: u32 = 0; text < textCount; text++) {
    const source = edgeSources[text];
    if (source == textCount) continue;
    const target = forest.search.nearest[source];
    const a = findRoot(components, source);
    const b = findRoot(components, target);
    // Two components may select each other, and more may select a cycle of equal edges.
    if (a == b) continue;
    components[max(a, b)] = min(a, b);
    dendrogram.addEdge(source, target, distances[source]);
  }
  for (let text: u32 = 0; text < textCount; text++) components[text] = components[components[text]];
  forest.search.reset(textCount);
  return textCount - dendrogram.mergeCount;
}
