// The saved index: a frequency table with every feature, as a file.
import { getTextFields } from "../../corpus/fields.ts";
import { labelTexts } from "../../corpus/labels/assign.ts";
import { removeSegmentNumber } from "../../corpus/labels/layout.ts";
import { corpusOptions, type CorpusSettings } from "../../corpus/options.ts";
import type { Job } from "../../engine/job.ts";
import { mentionOption } from "../../options/options.ts";
import { deserializeFile, serializeFile } from "../../storage/container.ts";
import { UsageError } from "../../utils/errors.ts";
import { deserializeTable, INDEX_FORMAT, serializeTable } from "../stored/stored-index.ts";
import type { FrequencyTable } from "../types.ts";
import { mergeCopies } from "../works/identity.ts";
import { replaceDocuments } from "../works/subset.ts";

export function serializeIndex(table: FrequencyTable): Uint8Array[] {
  return serializeFile(INDEX_FORMAT, serializeTable(table));
}

/** `name` is for error messages. */
export function deserializeIndex(bytes: Uint8Array, name: string): FrequencyTable {
  return deserializeTable(deserializeFile(INDEX_FORMAT, bytes, name));
}

/** Applies the options that label texts, if any is set. Throws if an option that needs the texts is set. */
export function relabelTable(table: FrequencyTable, settings: CorpusSettings, job: Job): FrequencyTable {
  const { metadata, names, label, works, keepCopies, ...readOptions } = corpusOptions;
  const isSet = ([key, { defaultValue }]: [string, { defaultValue?: unknown }]): boolean =>
    (settings[key as keyof CorpusSettings] ?? defaultValue) !== defaultValue;
  const [unsupportedKey] = Object.entries(readOptions).find(isSet) ?? [];
  if (unsupportedKey) {
    throw new UsageError(
      `${mentionOption(unsupportedKey)} needs the texts, and a saved index contains only counts. Set it when you create the index.`,
    );
  }
  if (!Object.entries({ metadata, names, label, works, keepCopies }).some(isSet)) return table;

  const { identity } = table;
  const keepsWorks = identity ? identity.ambiguousWorks === null : settings.works === undefined;
  const infos = table.documents.map(({ name, work, ...labels }) => ({
    name: table.tokenization ? name : removeSegmentNumber(name),
    file: name,
    format: "table",
    encoding: null,
    // If the class was another label than the author, the author is in the metadata.
    fields: { ...getTextFields(keepsWorks ? { ...labels, work } : labels), ...labels.metadata },
  }));
  const { texts, labelSources, ambiguousWorks } = labelTexts(infos, settings, job);
  const documents = texts.map((text, index) => ({ ...text, name: table.documents[index].name }));
  if (!identity) return { ...replaceDocuments(table, documents), labelSources };
  const merged = mergeCopies(documents, {
    sketches: identity.sketches,
    copyIds: settings.keepCopies ? Uint32Array.from(documents.keys()) : identity.copyIds,
    ambiguousWorks: ambiguousWorks && [...ambiguousWorks],
  });
  return { ...replaceDocuments(table, merged.texts), labelSources, identity: merged.identity };
}
