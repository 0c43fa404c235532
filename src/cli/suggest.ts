/** Returns " Did you mean …?" if one of `names` is within edit distance 2 of `input`, and otherwise "". */
export async function suggestName(input: string, names: string[]): Promise<string> {
  const { closest, distance } = await import("fastest-levenshtein");
  const closestName = closest(input, names);
  return distance(input, closestName) <= 2 ? ` Did you mean ${closestName}?` : "";
}
