// The entry point of a job thread of the private server. Unlike the public server's, it opens the paths in a request.
import { shouldShowProgress } from "../../cli/progress.ts";
import { Engine } from "../../engine/engine.ts";
import { Job, type Progress } from "../../engine/job.ts";
import type { OptionSet } from "../../options/options.ts";
import type { Fields } from "../../server/job/body.ts";
import { sendLines, serveJobs } from "../../server/job/thread.ts";
import { BurrowsError } from "../../utils/errors.ts";
import { resolveClientOptions, resolveInputs } from "./inputs.ts";
import { decodeMessage, encodeMessage } from "./message.ts";
import { callOptions, loadOperation, type Operation } from "./operations.ts";
import { formatClientName, formatMentionsAsKeywords, type Language } from "./spelling.ts";

/** The notices of every run, which say what was read, how many features were used, and the held-out accuracy. */
const ROUTINE_NOTICE_PATTERN =
  /(^|: )[\d,]+ texts?, (no|[\d,]+) authors?\b|^Using (up to )?[\d,]+ |^Held-out accuracy /;

const language = process.argv[2] as Language;
const enginesByThreadCount = new Map<number, Engine>();

/** Returns the fields of a request under the library's names, without those that are null. */
function renameFields(fields: Fields, names: string[]): Fields {
  const namesByKeyword = new Map(names.map((name) => [formatClientName(name, language), name]));
  const entries = Object.entries(fields).filter(([, value]) => value !== null);
  return Object.fromEntries(entries.map(([keyword, value]) => [namesByKeyword.get(keyword) ?? keyword, value]));
}

function createProgressSender(): (progress: Progress) => void {
  const startTime = Date.now();
  return ({ stage, done, total, estimatedMs }) => {
    if (shouldShowProgress(startTime, estimatedMs)) sendLines([{ progress: { stage, done, total } }]);
  };
}

async function runOperation(
  operation: Operation,
  options: OptionSet,
  message: Fields,
  threadJob: Job,
): Promise<object> {
  const inputNames = operation.inputs.map(({ name }) => name);
  const fields = renameFields(message, [...inputNames, ...Object.keys(options)]);
  const optionFields = Object.fromEntries(Object.entries(fields).filter(([key]) => !inputNames.includes(key)));
  const { settings: allSettings, optionPaths } = await resolveClientOptions(options, optionFields);
  const { threads = threadJob.engine.threads, ...settings } = allSettings as Fields & { threads?: number };

  enginesByThreadCount.set(threadJob.engine.threads, threadJob.engine);
  const engine = enginesByThreadCount.getOrInsertComputed(
    threads,
    () => new Engine({ threads, useCallingThread: true }),
  );
  const job = new Job(engine, threadJob.callbacks, { excludedPaths: optionPaths });
  return operation.run(await resolveInputs(operation, fields, settings, job), settings, job);
}

serveJobs(async (threadJob, { buffer }, name) => {
  const operation = await loadOperation(name);
  const options = { ...operation.options, ...callOptions };
  const formatMentions = (text: string): string => formatMentionsAsKeywords(text, options, language);
  const notices = new Set<string>();
  const job = threadJob.withCallbacks({ onNotice: (text) => notices.add(text), onProgress: createProgressSender() });

  const response = await runOperation(operation, options, decodeMessage(new Uint8Array(buffer)), job).catch(
    (error: unknown) => {
      if (!(error instanceof BurrowsError)) throw error;
      const { name: type, message, code, option } = error;
      return { error: formatMentions(message), type, code, option: option ? formatClientName(option, language) : null };
    },
  );
  const noticeFields = [...notices].map((text) => ({
    text: formatMentions(text),
    isRoutine: ROUTINE_NOTICE_PATTERN.test(text),
  }));
  return { chunks: encodeMessage({ ...response, notices: noticeFields }), mediaType: "application/octet-stream" };
});
