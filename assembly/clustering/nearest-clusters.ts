// Each cluster's nearest neighbor, from one pass over the upper triangle of the distance matrix.
import { allocateArray, allocateZeroedArray, createStruct } from "../engine/arena";
import { Ptr } from "../engine/pointer";

@unmanaged
export class NearestClusters {
  /** Ties go to the pair that was passed to `updatePair` first. */
  nearest: Ptr<u32>;
  distances: Ptr<f64>;

  static create(clusterCount: u32): NearestClusters {
    const search = createStruct<NearestClusters>();
    search.nearest = allocateZeroedArray<u32>(clusterCount);
    search.distances = allocateArray<f64>(clusterCount);
    search.reset(clusterCount);
    return search;
  }

  reset(clusterCount: u32): void {
    for (let cluster: u32 = 0; cluster < clusterCount; cluster++) this.distances[cluster] = Infinity;
  }

  /** A scan may skip any pair whose distance is not below the greater of `distances[a]` and `distances[b]`. */
  @inline updatePair(a: u32, b: u32, distance: f64): void {
    if (distance < this.distances[a]) {
      this.distances[a] = distance;
      this.nearest[a] = b;
    }
    if (distance < this.distances[b]) {
      this.distances[b] = distance;
      this.nearest[b] = a;
    }
  }
}
