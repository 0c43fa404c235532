// Labels that may be two spellings of one name.

/** Typos are looked for only in this range. Shorter names often differ by one letter, and longer labels are not names. */
const MIN_NAME_LENGTH = 5;
const MAX_NAME_LENGTH = 60;

/** Returns the words of a label, sorted and without accents: "Brontë, Anne" → anne, bronte. */
function splitLabel(label: string): string[] {
  const unaccentedLabel = label.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return (unaccentedLabel.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [label]).sort();
}

/** Returns `name` with each letter deleted in turn. Names that differ by one edit or transposition share such a key. */
function listDeletionVariants(name: string): string[] {
  if (name.length < MIN_NAME_LENGTH || name.length > MAX_NAME_LENGTH) return [];
  return [...name.matchAll(/\p{L}/gu)].map(
    ({ 0: letter, index }) => name.slice(0, index) + name.slice(index + letter.length),
  );
}

/** Pairs each label with a similar earlier one, and a full name with a label that is one of its words. */
export function findSimilarLabels(labels: readonly string[]): [string, string][] {
  const wordsByLabel = labels.map(splitLabel);
  const singleWordLabels = new Map(
    labels.flatMap((label, index) => (wordsByLabel[index].length === 1 ? [[wordsByLabel[index][0], label]] : [])),
  );
  const labelByKey = new Map<string, string>();
  return labels.flatMap((label, index): [string, string][] => {
    const words = wordsByLabel[index];
    const fullName = words.join("");
    const keys = [fullName, ...listDeletionVariants(fullName)];
    const partialNames = words.length > 1 ? words.map((word) => singleWordLabels.get(word)) : [];
    const similarLabel = [...keys.map((key) => labelByKey.get(key)), ...partialNames].find(
      (match) => match !== undefined,
    );
    for (const key of keys) labelByKey.getOrInsert(key, label);
    return similarLabel === undefined ? [] : [[similarLabel, label]];
  });
}
