// Joins rows of metadata to texts by file name, never by order.
import type { Job } from "../../engine/job.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";
import { listColumns } from "../fields.ts";
import { normalizeKey, removeDirectory, removeExtension } from "../names.ts";
import type { DocumentInfo, Fields } from "../types.ts";
import { formatNames } from "../validation.ts";

/** Headings of the column of file names, the most specific first. */
export const FILE_COLUMN_PATTERNS = [/^_?file[-_]?(name)?$/, /^(path|_?text|doc(ument)?|id|name)$/];

/** The join keys of a path, the strictest first. A row and a text are joined on the first key that matches. */
const JOIN_KEY_FUNCTIONS: ((path: string) => string)[] = [
  (path) => path,
  (path) => normalizeKey(removeExtension(path)),
  (path) => normalizeKey(removeExtension(removeDirectory(path))),
];

/** Returns, for each text, the indices of the rows that name it in `column`. */
function matchRows(rows: readonly Fields[], column: string, infos: readonly DocumentInfo[]): number[][] {
  const cells = rows.map((row) => (row[column] ?? "").trim().replaceAll("\\", "/"));
  const matches = infos.map((): number[] => []);
  let unmatchedRows = [...cells.keys()].filter((row) => cells[row] !== "");
  for (const getKey of JOIN_KEY_FUNCTIONS) {
    const rowsByKey = Map.groupBy(unmatchedRows, (row) => getKey(cells[row]));
    infos.forEach(({ file, name }, index) => {
      if (matches[index].length > 0) return;
      matches[index] = [...new Set([getKey(file), getKey(name)])].flatMap((key) => rowsByKey.get(key) ?? []);
    });
    const matchedRows = new Set(matches.flat());
    unmatchedRows = unmatchedRows.filter((row) => !matchedRows.has(row));
    if (unmatchedRows.length === 0) break;
  }
  return matches;
}

/** The join column is the one that matches the most texts. Its heading only breaks ties. */
function findJoinColumn(
  rows: readonly Fields[],
  infos: readonly DocumentInfo[],
): { column: string; matches: number[][] } {
  const columns = listColumns(rows);
  const likelyColumns = FILE_COLUMN_PATTERNS.flatMap((pattern) =>
    columns.filter((column) => pattern.test(normalizeKey(column))),
  );
  let bestJoin = { column: likelyColumns[0] ?? columns[0], matches: infos.map((): number[] => []), matchCount: 0 };
  for (const column of new Set([...likelyColumns, ...columns])) {
    const matches = matchRows(rows, column, infos);
    const matchCount = matches.filter(({ length }) => length > 0).length;
    if (matchCount > bestJoin.matchCount) bestJoin = { column, matches, matchCount };
    if (matchCount === infos.length) break;
  }
  return bestJoin;
}

/** Returns the row of each text, without the join column. Emits notices that list the unmatched rows and texts. */
export function joinMetadata(
  rows: readonly Fields[],
  infos: readonly DocumentInfo[],
  job: Job,
): (Fields | undefined)[] {
  const { column, matches } = findJoinColumn(rows, infos);
  const joinedRows = matches.map((rowIndices, textIndex) => {
    const [firstRow, ...otherRows] = rowIndices.map((index): Fields => {
      const { [column]: _, ...fields } = rows[index];
      return /^(author|work|title)$/.test(normalizeKey(column)) ? rows[index] : fields;
    });
    if (otherRows.every((row) => JSON.stringify(row) === JSON.stringify(firstRow))) return firstRow;
    throw new InputError(
      `\`metadata\` has ${rowIndices.length} different rows for ${infos[textIndex].file}. Keep one.`,
    );
  });

  const matchedRows = new Set(matches.flat());
  const unmatchedNames = rows.flatMap((row, index) => (matchedRows.has(index) ? [] : [row[column] || "(no name)"]));
  const unmatchedFiles = infos.filter((_, index) => !joinedRows[index]).map(({ file }) => file);
  if (unmatchedNames.length > 0) {
    job.emitNotice(
      `\`metadata\` has ${formatCount(unmatchedNames.length, "row")} without a text: ${formatNames(unmatchedNames)}.`,
    );
  }
  if (unmatchedFiles.length > 0) job.emitNotice(`\`metadata\` has no row for ${formatNames(unmatchedFiles)}.`);
  return joinedRows;
}
