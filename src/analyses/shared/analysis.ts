import type { Job } from "../../engine/job.ts";
import type { AnyTask } from "../../engine/task.ts";
import type { FrequencyTable } from "../../features/types.ts";
import type { ReportBuilder } from "../../figures/types.ts";
import type { View } from "../../formats/view.ts";
import type { OptionSet, Settings } from "../../options/options.ts";
import type { Loader } from "../../utils/objects.ts";
import type { Sharding } from "./sharding.ts";

/** A positional input: an operand of the command, an argument of the library function, a field of an HTTP request. */
export interface InputDeclaration {
  name: string;
  /** Texts or their counts; or labeled rows of feature values. */
  kind: "corpus" | "examples";
  /** Only the last input may be optional. */
  optional?: boolean;
  /** An option that takes its place, so that it may be omitted. */
  replacedBy?: string;
  /** It may be a list of several corpora. */
  multiple?: boolean;
  /** A trained model may be passed instead. */
  acceptsModel?: boolean;
}

export interface Capabilities {
  /** The result is the same from the first input's counts as from its texts, so a server may reuse the counts. */
  acceptsCounts?: boolean;
  /** It passes rows to the job's `onRows` as they are finished. */
  streamsRows?: boolean;
}

/**
 * One question that a user asks: the default export of `analyses/<name>/index.ts`. The command, the library function and
 * the HTTP route all derive from it.
 */
export interface Analysis<Name extends string, Inputs extends unknown[], Options extends OptionSet, Result> {
  /** The directory's name. On the command line a hyphen is a space: `reproduce-evert` is `burrows reproduce evert`. */
  name: Name;
  /** One sentence for `--help`, with its period. */
  summary: string;
  inputs: { [Index in keyof Inputs]: InputDeclaration };
  options: Options;
  /** Whole command lines for `--help`. */
  examples: string[];
  capabilities?: Capabilities;
  /** The tasks in this directory, by which workers find them. */
  tasks?: AnyTask[];
  /** Returns plain data, and never prints. */
  run(inputs: Inputs, settings: Settings<Options>, job: Job): Promise<Result>;
  /** Replaces `run` when the output is a saved index. */
  buildIndex?(inputs: Inputs, settings: Settings<Options>, job: Job): Promise<FrequencyTable>;
  loadView: Loader<View<Result>>;
  loadReport?: Loader<ReportBuilder<Result>>;
  /** Present if a run can be divided among machines. */
  loadSharding?: Loader<Sharding<NoInfer<Inputs>, Settings<Options>>>;
}

export type AnyAnalysis = Analysis<string, unknown[], OptionSet, object>;

export function defineAnalysis<const Name extends string, Inputs extends unknown[], Options extends OptionSet, Result>(
  analysis: Analysis<Name, Inputs, Options, Result>,
): Analysis<Name, Inputs, Options, Result> {
  return analysis;
}

/** Erases the types of an analysis, for an interface that treats all alike and validates their inputs at run time. */
export function toAnyAnalysis(analysis: { name: string; run: unknown }): AnyAnalysis {
  return analysis as AnyAnalysis;
}

export interface AnalysisCall {
  analysis: AnyAnalysis;
  inputs: unknown[];
  settings: Settings<OptionSet>;
}

/** Returns the result of `call`. With `includesProvenance` it ends with `provenance`, for which the inputs are hashed. */
export async function runCall(call: AnalysisCall, job: Job, includesProvenance: boolean): Promise<object> {
  const run = (callJob: Job): Promise<object> => call.analysis.run(call.inputs, call.settings, callJob);
  if (!includesProvenance) return run(job);
  const [result, provenance] = await (await import("./provenance.ts")).recordProvenance(call, job, run);
  return Object.assign(result, { provenance });
}
