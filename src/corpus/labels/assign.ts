// Assigns labels to documents. Each comes from the first of: metadata, the name pattern, the document, the layout.
import type { Job } from "../../engine/job.ts";
import { mentionOption } from "../../options/options.ts";
import { InputError, UsageError } from "../../utils/errors.ts";
import { formatList } from "../../utils/format.ts";
import { listColumns } from "../fields.ts";
import { createNameMatcher, listPatternFields } from "../name-pattern.ts";
import { normalizeKey } from "../names.ts";
import type { CorpusSettings } from "../options.ts";
import { type DocumentInfo, type Fields, LabelSource, type TextInfo } from "../types.ts";
import { formatNames, MAX_LISTED_NAMES } from "../validation.ts";
import { inferNestedAuthors, inferUnlabeledAuthors } from "./class-authors.ts";
import { inferAuthors } from "./layout.ts";
import { joinMetadata } from "./metadata.ts";
import { inferWorks } from "./works.ts";

/** The fields that one provider has for each text. */
interface FieldTable {
  getSource: (textIndex: number) => LabelSource;
  columns: string[];
  rows: (Fields | undefined)[];
}

interface FieldValue {
  value: string;
  source: LabelSource;
}

const SOURCE_BY_FORMAT: Record<string, LabelSource> = {
  tei: LabelSource.TeiHeader,
  csv: LabelSource.TextRow,
  jsonl: LabelSource.TextRow,
  arrow: LabelSource.TextRow,
  parquet: LabelSource.TextRow,
  conllu: LabelSource.DocumentHeader,
  vertical: LabelSource.DocumentHeader,
  table: LabelSource.FrequencyTable,
};

/** The values of `label` that select the layout instead of a column. */
const SOURCE_BY_LABEL_OPTION = new Map([
  ["name", LabelSource.FileName],
  ["folder", LabelSource.Directory],
]);

/** Returns the tables in order of precedence. */
function buildFieldTables(infos: readonly DocumentInfo[], { metadata, names }: CorpusSettings, job: Job): FieldTable[] {
  const tables: FieldTable[] = [];
  if (metadata) {
    const rows = joinMetadata(metadata, infos, job);
    tables.push({ getSource: () => LabelSource.Metadata, columns: listColumns(metadata), rows });
  }
  if (names) {
    const matchName = createNameMatcher(names);
    const rows = infos.map(({ name }) => matchName(name));
    const unmatchedFiles = infos.filter((_, index) => !rows[index]).map(({ file }) => file);
    if (unmatchedFiles.length > 0)
      job.emitNotice(`${mentionOption("names", names)} does not match ${formatNames(unmatchedFiles)}.`);
    tables.push({ getSource: () => LabelSource.NamePattern, columns: listPatternFields(names), rows });
  }
  const rows = infos.map(({ fields }) => fields);
  const getSource = (index: number): LabelSource => SOURCE_BY_FORMAT[infos[index].format] ?? LabelSource.Caller;
  return [...tables, { getSource, columns: listColumns(rows), rows }];
}

/**
 * Returns each text's value in the column `name`, from the first table that has one. An empty string counts as a value,
 * meaning unknown. Returns [] if no table has the column.
 */
function lookUpColumn(tables: FieldTable[], name: string): (FieldValue | undefined)[] {
  const candidates = tables.flatMap((table) =>
    table.columns
      .filter((column) => normalizeKey(column) === normalizeKey(name))
      .map((column) => ({ ...table, column })),
  );
  if (candidates.length === 0) return [];
  return tables[0].rows.map((_, index) => {
    const table = candidates.find(({ rows, column }) => rows[index] && Object.hasOwn(rows[index], column));
    return table && { value: table.rows[index]![table.column], source: table.getSource(index) };
  });
}

/** Labels that differ only in case, whitespace or Unicode form are all replaced by the first of them. */
function canonicalizeLabels(labels: readonly (string | null | undefined)[]): (string | null)[] {
  const labelByKey = new Map<string, string>();
  const canonicalLabels = new Map<string | null | undefined, string | null>();
  for (const label of new Set(labels)) {
    const key = normalizeKey(label ?? "");
    canonicalLabels.set(label, label && key ? labelByKey.getOrInsert(key, label.trim().normalize()) : null);
  }
  return labels.map((label) => canonicalLabels.get(label)!);
}

function findDuplicates(names: string[]): Set<string> {
  const seenNames = new Set<string>();
  return new Set(names.filter((name) => seenNames.size === seenNames.add(name).size));
}

/** Files that differ only in their extension keep it in their name. */
function assignUniqueNames(infos: readonly DocumentInfo[]): string[] {
  const ambiguousNames = findDuplicates(infos.map(({ name }) => name));
  const names = infos.map(({ name, file }) => (ambiguousNames.has(name) ? file : name));
  const duplicateNames = ambiguousNames.size > 0 ? [...findDuplicates(names)] : [];
  if (duplicateNames.length === 0) return names;
  throw new InputError(`More than one text is named ${formatNames(duplicateNames)}. Names must be unique.`);
}

export interface Labeling {
  texts: TextInfo[];
  /** The sources of the classes, in order of first use. */
  labelSources: LabelSource[];
  /** Null if a column or `works: "files"` determined any work. Otherwise, see `InferredWorks`. */
  ambiguousWorks: Set<string> | null;
}

/** Returns the class, work and other fields of each text. If the class is not the author, that is one of the fields. */
export function labelTexts(infos: readonly DocumentInfo[], settings: CorpusSettings, job: Job): Labeling {
  const names = assignUniqueNames(infos);
  const stems = infos.map(({ name }) => name);
  const tables = buildFieldTables(infos, settings, job);
  const columns = [...new Set(tables.flatMap((table) => table.columns))];
  const hasColumn = (name: string): boolean => columns.some((column) => normalizeKey(column) === normalizeKey(name));

  const { label = "author" } = settings;
  const requestedSource = SOURCE_BY_LABEL_OPTION.get(label);
  const isClassAuthor = requestedSource !== undefined || normalizeKey(label) === "author";
  if (!isClassAuthor && !hasColumn(label)) {
    const choices = formatList([...new Set([...SOURCE_BY_LABEL_OPTION.keys(), ...columns])], "or", MAX_LISTED_NAMES);
    throw new UsageError(`\`label\` expects ${choices}, but got "${label}".`);
  }
  if (settings.metadata && !settings.label && !hasColumn("author"))
    job.emitNotice('`metadata` has no column "author". To use another column as the label, name it with `label`.');

  const statedAuthors = lookUpColumn(tables, "author");
  const authorFields = requestedSource ? [] : statedAuthors;
  const needsLayout = requestedSource || (isClassAuthor && stems.some((_, index) => !authorFields[index]));
  const layout = needsLayout ? inferAuthors(stems, requestedSource) : undefined;
  const authors = canonicalizeLabels(stems.map((_, index) => authorFields[index]?.value ?? layout?.labels[index]));
  const classFields = isClassAuthor ? authorFields : lookUpColumn(tables, label);
  const classes = isClassAuthor ? authors : canonicalizeLabels(stems.map((_, index) => classFields[index]?.value));
  const labelSources = new Set<LabelSource>();
  classes.forEach((className, index) => className && labelSources.add((classFields[index] ?? layout!).source));

  const explicitWorks = canonicalizeLabels(lookUpColumn(tables, "work").map((field) => field?.value));
  const unlabeledAuthors = isClassAuthor || hasColumn("author") ? undefined : inferUnlabeledAuthors(stems, classes);
  const { works, ambiguousWorks } = inferWorks(stems, unlabeledAuthors ?? authors, settings.works);
  // A directory or the label column of a table may be another class than the author without saying so.
  const mayBeOtherClass = requestedSource || (isClassAuthor && labelSources.has(LabelSource.FrequencyTable));
  const otherAuthors = mayBeOtherClass
    ? inferNestedAuthors(stems, classes, works, canonicalizeLabels(statedAuthors.map((field) => field?.value)))
    : unlabeledAuthors;
  const metadataColumns = columns
    .filter((column) => normalizeKey(column) !== "work" && !(isClassAuthor && normalizeKey(column) === "author"))
    .map((column) => ({ column, fields: lookUpColumn(tables, column) }));
  const texts = names.map((name, index): TextInfo => {
    const text: TextInfo = { name, author: classes[index], work: explicitWorks[index] ?? works[index] };
    const entries = metadataColumns.flatMap(({ column, fields }) =>
      fields[index]?.value ? [[column, fields[index].value]] : [],
    );
    if (otherAuthors?.[index]) entries.push(["author", otherAuthors[index]]);
    if (entries.length > 0) text.metadata = Object.fromEntries(entries);
    return text;
  });
  const isInferred = settings.works !== "files" && explicitWorks.every((work) => work === null);
  return { texts, labelSources: [...labelSources], ambiguousWorks: isInferred ? ambiguousWorks : null };
}
