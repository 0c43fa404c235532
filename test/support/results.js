/** Returns a result without its `provenance`, for comparing the results of different inputs or settings. */
export function omitProvenance({ provenance: _provenance, ...result }) {
  return result;
}
