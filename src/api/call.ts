// Converts an analysis to a library function, and handles the options that every call accepts.
import { type Analysis, runCall, toAnyAnalysis } from "../analyses/shared/analysis.ts";
import { Engine } from "../engine/engine.ts";
import { Job, type JobCallbacks } from "../engine/job.ts";
import type { Provenance } from "../formats/provenance.ts";
import { type OptionSet, type OptionsInput, resolveOptions } from "../options/options.ts";
import { isPlainObject, type Loader } from "../utils/objects.ts";

/** What every call takes in addition to the options of its analysis. */
export interface CallOptions extends JobCallbacks {
  /** Runs on this engine. By default, calls share an engine that need not be closed. */
  engine?: Engine | undefined;
  /** The thread count of that shared engine. Defaults to the available cores. */
  threads?: number | undefined;
}

const CALL_OPTION_KEYS = ["engine", "threads", "signal", "onProgress", "onNotice", "onRows"];

const enginesByThreadCount = new Map<number | undefined, Engine>();

/** Returns the job that the call options describe, and the remaining options. */
export function createJob<Options>(options: Options & CallOptions): [Job, Options] {
  const { engine, threads, signal, onProgress, onNotice, onRows, ...rest } = options;
  const jobEngine = engine ?? enginesByThreadCount.getOrInsertComputed(threads, () => new Engine({ threads }));
  return [new Job(jobEngine, { signal, onProgress, onNotice, onRows }), rest as Options];
}

/** The inputs and then the options. An optional last input may be omitted before the options. */
type Arguments<Inputs extends unknown[], Options> =
  | [...Inputs, options?: Options]
  | (Required<Inputs> extends [...infer Head, unknown]
      ? undefined extends Inputs[Head["length"]]
        ? [...Head, options?: Options]
        : never
      : never);

function isOptionsObject(value: unknown, options: OptionSet): boolean {
  return (
    isPlainObject(value) &&
    Object.keys(value).every((key) => Object.hasOwn(options, key) || CALL_OPTION_KEYS.includes(key))
  );
}

/** Returns the library function of an analysis. Its result ends with `provenance`, as the command's JSON does. */
export function createAnalysisFunction<Inputs extends unknown[], Options extends OptionSet, Result>(
  load: Loader<Analysis<string, Inputs, Options, Result>>,
): (...args: Arguments<Inputs, OptionsInput<Options> & CallOptions>) => Promise<Result & { provenance: Provenance }> {
  return async (...args: unknown[]) => {
    const analysis = toAnyAnalysis((await load()).default);
    const { length } = analysis.inputs;
    const omitsLastInput = analysis.inputs.at(-1)?.optional && isOptionsObject(args[length - 1], analysis.options);
    const inputs = args.slice(0, omitsLastInput ? length - 1 : length);
    const [job, options] = createJob((args[omitsLastInput ? length - 1 : length] ?? {}) as object);
    const settings = resolveOptions(analysis.options, options);
    return (await runCall({ analysis, inputs, settings }, job, true)) as Result & { provenance: Provenance };
  };
}
