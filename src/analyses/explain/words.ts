// Replaces the columns in the task's lists by their words and dispersions.
import { getFeatureNames } from "../../features/select.ts";
import type { FrequencyTable, Selection } from "../../features/types.ts";
import { computeDispersions, type Dispersion } from "../shared/dispersion/dispersion.ts";
import type {
  AuthorProfile,
  ByColumn,
  DiscriminativeFeature,
  ExplainResult,
  KeyWord,
  PairExplanation,
  WordContribution,
} from "./types.ts";

interface ColumnLists {
  pair: PairExplanation<ByColumn<WordContribution>> | null;
  profiles: AuthorProfile<ByColumn<KeyWord>>[];
  separators: ByColumn<DiscriminativeFeature>[];
}

export function resolveWords(
  table: FrequencyTable,
  selection: Selection,
  { pair, profiles, separators }: ColumnLists,
): Pick<ExplainResult, keyof ColumnLists> {
  const { texts } = table;
  const allRows = [...texts.keys()];
  const rowsByAuthor = Map.groupBy(allRows, (row) => texts[row].author);
  const requests = [
    ...[...(pair?.words ?? []), ...profiles.flatMap(({ below }) => below)].map((item) => ({ item, rows: allRows })),
    ...profiles.flatMap(({ author, above }) => above.map((item) => ({ item, rows: rowsByAuthor.get(author)! }))),
    ...separators.map((item) => ({ item, rows: rowsByAuthor.get(item.author)! })),
  ];
  const dispersions = computeDispersions(
    selection.blocks,
    (row) => texts[row].work,
    requests.map(({ item, rows }) => ({ rows, column: item.column })),
  );
  const dispersionsByItem = new Map<object, Dispersion | null>(
    requests.map(({ item }, index) => [item, dispersions[index]]),
  );
  const words = getFeatureNames(table, selection);
  const resolveItem = <Item extends { column: number }>(
    item: Item,
  ): Omit<Item, "column"> & { word: string; dispersion: Dispersion | null } => {
    const { column, ...fields } = item;
    return { word: words[column], ...fields, dispersion: dispersionsByItem.get(item)! };
  };
  return {
    pair: pair && { ...pair, words: pair.words.map(resolveItem) },
    profiles: profiles.map((profile) => ({
      ...profile,
      above: profile.above.map(resolveItem),
      below: profile.below.map(resolveItem),
    })),
    separators: separators.map(resolveItem),
  };
}
