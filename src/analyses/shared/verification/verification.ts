// Authorship verification: whether each known author wrote a text, which may be by none of them.
import { describeReference, findOwnGroups, type Reference } from "../../../classifiers/leakage.ts";
import { normalizeKey } from "../../../corpus/names.ts";
import { type CorpusInput, getHoldOutGroup, type TextInfo } from "../../../corpus/types.ts";
import { formatNames } from "../../../corpus/validation.ts";
import type { Job } from "../../../engine/job.ts";
import { tokenizeCorpus } from "../../../features/tables/tokens.ts";
import { countWithVocabulary } from "../../../features/tables/vocabulary.ts";
import type { FrequencyTable, Tabulable } from "../../../features/types.ts";
import { InputError } from "../../../utils/errors.ts";
import { formatCount } from "../../../utils/format.ts";
import { openDisjointInputs } from "../known-corpus.ts";
import { findLabels } from "../named-labels.ts";
import { calibrateThresholds, emitCalibrationNotices } from "./impostors/calibration.ts";
import { assessByImpostors, buildImpostorModel } from "./impostors/method.ts";
import { resolveMethod, type VerificationSettings } from "./options.ts";
import { chooseCalibrationLengths, listLabeledWorks } from "./core/passages.ts";
import {
  concatStreams,
  createReferenceSet,
  listTextSpans,
  listWorkTexts,
  type Query,
  type ReferenceSet,
  type TextSpan,
} from "./core/reference-set.ts";
import { assertEnoughAuthors, buildResult, getLengthUnit } from "./result.ts";
import { assessByRidge } from "./ridge/method.ts";
import type { Assessment, Calibration, VerifyResult } from "./core/types.ts";

const BYTES_PER_VERIFICATION = 300;

interface KnownCorpus {
  referenceSet: ReferenceSet;
  /** The known authors. They have the lowest author ids. */
  candidates: string[];
  /** What identifies the known texts, and any impostors. */
  references: Reference[];
}

interface MethodOutput {
  texts: TextInfo[];
  assessments: Assessment[][];
  calibrations: Calibration[];
}

function excludeTexts(texts: TextSpan[], isExcluded: boolean[], notice: string, job: Job): TextSpan[] {
  const names = texts.filter((_, index) => isExcluded[index]).map(({ name }) => name);
  if (names.length > 0) job.emitNotice(`${notice}: ${formatNames(names)}.`);
  return texts.filter((_, index) => !isExcluded[index]);
}

/** A known text needs an author. An impostor text does not, but must not be by a candidate, or a copy of a known text. */
async function readKnownCorpus(input: Tabulable, settings: VerificationSettings, job: Job): Promise<KnownCorpus> {
  const knownStream = await tokenizeCorpus(input, settings, job, { holdsOutWorks: true, hasCandidates: true });
  const candidates = [...new Set(knownStream.texts.flatMap(({ author }) => author ?? []))];
  if (candidates.length === 0)
    throw new InputError("The known texts have no authors. Label them with `metadata` or `names`.");
  const isUnlabeled = knownStream.texts.map(({ author }) => author === null);
  const spans = excludeTexts(
    listTextSpans(knownStream),
    isUnlabeled,
    "Excluded from the known texts for having no author",
    job,
  );
  const references = [describeReference(knownStream.table, undefined)];
  if (!settings.impostors) return { referenceSet: createReferenceSet(knownStream, spans), candidates, references };

  const impostorSettings = { ...settings, groupBy: undefined, where: undefined };
  const impostorStream = await tokenizeCorpus(settings.impostors, impostorSettings, job, { holdsOutWorks: false });
  const knownGroups = await findOwnGroups(
    impostorStream.table,
    { ...references[0], works: [] },
    undefined,
    settings,
    job,
  );
  references.push(describeReference(impostorStream.table, undefined, () => true));
  const candidateKeys = new Set(candidates.map((candidate) => normalizeKey(candidate)));
  const stream = concatStreams(knownStream, impostorStream);
  const impostorSpans = excludeTexts(
    listTextSpans(stream).slice(knownStream.texts.length),
    impostorStream.texts.map(
      ({ author }, i) => candidateKeys.has(normalizeKey(author ?? "")) || knownGroups[i].length > 0,
    ),
    "Excluded from the impostors for having a known author",
    job,
  );
  return { referenceSet: createReferenceSet(stream, [...spans, ...impostorSpans]), candidates, references };
}

/** Returns a query for each unknown text. To prevent leakage, it excludes the reference texts of the text's own work. */
async function buildQueries(
  unknownTable: FrequencyTable,
  { referenceSet, references }: KnownCorpus,
  candidateIds: number[],
  settings: VerificationSettings,
  job: Job,
): Promise<Omit<Query, "span">[]> {
  const textCount = unknownTable.texts.length;
  job.assertMemoryAvailable(
    textCount * (BYTES_PER_VERIFICATION * candidateIds.length + 16 * referenceSet.textIndicesByAuthor.length),
    `Verifying ${formatCount(textCount, "text")} for ${formatCount(candidateIds.length, "candidate")}`,
    "Pass fewer texts at a time, or set `candidate`.",
  );
  const idByGroup = new Map(
    referenceSet.texts.map((text, index) => [getHoldOutGroup(text), referenceSet.workIds[index]]),
  );
  const groupLists = await Promise.all(
    references.map((reference) => findOwnGroups(unknownTable, reference, undefined, settings, job)),
  );
  const queries = Array.from(unknownTable.documentIndices, (documentIndex) => {
    const workIds = groupLists
      .flatMap((groups) => groups[documentIndex])
      .flatMap((group) => idByGroup.get(group) ?? []);
    return { excludedTextIndices: listWorkTexts(referenceSet, workIds), candidateIds };
  });
  const names = unknownTable.texts
    .filter((_, row) => queries[row].excludedTextIndices.length > 0)
    .map(({ name }) => name);
  if (names.length > 0)
    job.emitNotice(`To prevent leakage, not compared with the text's own work: ${formatNames(names)}.`);
  return queries;
}

async function runRidge(
  known: KnownCorpus,
  unknownInput: Tabulable,
  candidateIds: number[],
  settings: VerificationSettings,
  job: Job,
): Promise<MethodOutput> {
  const unknownStream = await tokenizeCorpus(unknownInput, { ...settings, where: undefined }, job);
  const stream = concatStreams(known.referenceSet.stream, unknownStream);
  const spans = listTextSpans(stream).slice(-unknownStream.texts.length);
  const queries = await buildQueries(unknownStream.table, known, candidateIds, settings, job);
  const rivalIds = [...new Set(known.candidates.keys()).difference(new Set(candidateIds))];
  const output = await assessByRidge(
    { ...known.referenceSet, stream },
    queries.map((query, index) => ({ ...query, rivalIds, span: spans[index] })),
    { candidateCount: known.candidates.length, risk: settings.risk, isPairProblem: false },
    job,
  );
  return { texts: unknownStream.texts, ...output };
}

async function runImpostors(
  known: KnownCorpus,
  unknownInput: Tabulable,
  candidateIds: number[],
  settings: VerificationSettings,
  job: Job,
): Promise<MethodOutput> {
  const { referenceSet } = known;
  const { model, vocabulary } = buildImpostorModel(referenceSet, settings, job);
  const { table, selection } = await countWithVocabulary(unknownInput, vocabulary, settings, job);
  const [{ totals }] = selection.blocks;
  if (!table.tokenCounts || !totals)
    throw new InputError(
      "Verification needs the lengths of the unknown texts, and this table lacks them. Pass texts or raw counts.",
    );
  const queries = await buildQueries(table, known, candidateIds, settings, job);
  const works = listLabeledWorks(referenceSet);
  const lengths = chooseCalibrationLengths(
    works,
    Array.from(totals, (total) => Math.max(1, total)),
  );
  const distinctLengths = [...new Set(lengths.toSorted((a, b) => a - b))];
  const calibrations = await calibrateThresholds(job, referenceSet, model, works, distinctLengths, settings.risk);
  for (const calibration of calibrations) emitCalibrationNotices(calibration, getLengthUnit(settings), job);
  const textCalibrations = lengths.map((length) => calibrations[distinctLengths.indexOf(length)]);
  const assessments = await assessByImpostors(referenceSet, model, selection, queries, textCalibrations, job);
  return { texts: table.texts, assessments, calibrations };
}

export async function verifyTexts(
  inputs: [CorpusInput, Tabulable],
  inputSettings: VerificationSettings,
  job: Job,
): Promise<VerifyResult> {
  const settings = resolveMethod(inputSettings);
  job.reportSettings({ method: settings.method });
  const [knownInput, unknownInput] = await openDisjointInputs(inputs, settings, job);
  const known = await readKnownCorpus(knownInput, settings, job);
  const { candidates, referenceSet } = known;
  const authorCount = referenceSet.textIndicesByAuthor.length;
  assertEnoughAuthors(authorCount, settings, job);
  const requested = new Set(
    settings.candidate ? findLabels(settings.candidate, candidates, "`candidate`") : candidates,
  );
  const candidateIds = [...candidates.keys()].filter((authorId) => requested.has(candidates[authorId]));
  const runMethod = settings.method === "ridge" ? runRidge : runImpostors;
  const { texts, assessments, calibrations } = await runMethod(known, unknownInput, candidateIds, settings, job);
  const verifications = texts.flatMap(({ name: text }, textIndex) =>
    assessments[textIndex]
      .map((assessment, index) => ({ text, candidate: candidates[candidateIds[index]], ...assessment }))
      .sort((a, b) => b.score - a.score || (b.correlation ?? 0) - (a.correlation ?? 0)),
  );
  return { ...buildResult(verifications, calibrations, authorCount, settings), texts };
}
