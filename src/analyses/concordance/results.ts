import type { Job } from "../../engine/job.ts";
import { mentionOption } from "../../options/options.ts";
import { VISIBLE_SPACE } from "../../utils/format.ts";
import { computeDispersions, type Dispersion } from "../shared/dispersion/dispersion.ts";
import type { Pattern } from "./queries.ts";
import type { SearchedDocument } from "./search.task.ts";
import type { ConcordanceResult, Occurrence, QueryResult } from "./types.ts";

interface QueryReadings {
  query: string;
  /** The query without its prefix. */
  text: string;
  patterns: Pattern[];
  typedPattern: Pattern;
}

function groupOccurrencesByPattern(documents: readonly SearchedDocument[]): Map<number, Occurrence[]> {
  const occurrencesByPattern = new Map<number, Occurrence[]>();
  for (const [text, { hits, lines }] of documents.entries()) {
    const fields = lines.split("\n");
    for (let hit = 0; hit < hits.length / 2; hit++) {
      occurrencesByPattern.getOrInsert(hits[2 * hit], []).push({
        text,
        position: hits[2 * hit + 1] + 1,
        left: fields[3 * hit],
        match: fields[3 * hit + 1],
        right: fields[3 * hit + 2],
      });
    }
  }
  return occurrencesByPattern;
}

function computeQueryDispersion(texts: ConcordanceResult["texts"], counts: number[]): Dispersion | null {
  // A table of one column, with a cell in every row.
  const rows = {
    width: 1,
    starts: Uint32Array.from({ length: texts.length + 1 }, (_, row) => row),
    columns: new Uint32Array(texts.length),
    values: Uint32Array.from(counts),
  };
  const block = { rows, totals: Float64Array.from(texts, ({ length }) => length), columnMap: Int32Array.of(0) };
  return computeDispersions([block], (row) => texts[row].work, [{ rows: [...texts.keys()], column: 0 }])[0];
}

/** The patterns of all `readings`, in order, must be those that were searched for. */
export function buildQueryResults(
  readings: readonly QueryReadings[],
  documents: readonly SearchedDocument[],
  { unit, texts }: Omit<ConcordanceResult, "queries">,
  job: Job,
): QueryResult[] {
  const occurrencesByPattern = groupOccurrencesByPattern(documents);
  let patternIndex = 0;
  return readings.map(({ query, text, patterns, typedPattern }) => {
    const candidates = patterns.map((pattern) => ({ pattern, occurrences: occurrencesByPattern.get(patternIndex++) }));
    const { pattern = typedPattern, occurrences = [] } = candidates.find((candidate) => candidate.occurrences) ?? {};
    const feature = pattern.join(unit === "word" ? " " : "");
    const mention = mentionOption("query", query);
    if (pattern.length === 0) job.emitNotice(`${mention} has no words. For digits or punctuation, set \`keep\`.`);
    else if (feature.toLowerCase() !== text.replaceAll(VISIBLE_SPACE, " ").toLowerCase())
      job.emitNotice(`${mention} is read as "${feature}".`);
    if (pattern.length > 0 && occurrences.length === 0) job.emitNotice(`${mention} does not occur.`);
    const counts = texts.map(() => 0);
    for (const occurrence of occurrences) counts[occurrence.text]++;
    return { query, feature, counts, dispersion: computeQueryDispersion(texts, counts), occurrences };
  });
}
