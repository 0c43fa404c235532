// The settings of stylo 0.7.7, with its defaults.
import { UsageError } from "../../utils/errors.ts";
import { formatList } from "../../utils/format.ts";
import type { StyloValue } from "./parse.ts";

const DEFAULTS = {
  "corpus.format": "plain",
  "corpus.lang": "English.all",
  encoding: "UTF-8",
  "analyzed.features": "w",
  "ngram.size": 1,
  "preserve.case": false,
  "relative.frequencies": true,
  "mfw.min": 100,
  "mfw.max": 100,
  "mfw.incr": 100,
  "start.at": 1,
  "culling.min": 0,
  "culling.max": 0,
  "culling.incr": 20,
  "mfw.list.cutoff": 5000,
  "delete.pronouns": false,
  "stop.words": [] as string[],
  "use.existing.freq.tables": false,
  "use.existing.wordlist": false,
  "use.custom.list.of.files": false,
  sampling: "no.sampling",
  "sample.size": 10_000,
  "sample.overlap": 0,
  "number.of.samples": 1,
  "sampling.with.replacement": false,
  "analysis.type": "CA",
  "distance.measure": "delta",
  linkage: "ward.D",
  "consensus.strength": 0.5,
  "linked.neighbors": 3,
  "edge.weights": "linear",
  "classification.method": "delta",
  "k.value": 1,
  "l.value": 0,
  "cv.folds": 0,
  "z.scores.of.all.samples": false,
  "reference.wordlist.of.all.samples": false,
  "culling.of.all.samples": true,
  "slice.size": 5000,
  "slice.overlap": 4500,
  "oppose.method": "craig.zeta",
  "text.slice.length": 3000,
  "text.slice.overlap": 0,
  "rare.occurrences.threshold": 2,
  "zeta.filter.threshold": 0.1,
};

/** These change only what is drawn or saved. stylo itself ignores the `svm.*` settings. */
const IGNORED_PATTERN =
  /^((write|plot|save|svm)\..+|.+\.on\.(graphs|screen)|label\.offset|add\.to\.margins|dendrogram\.layout\.horizontal|pca\.visual\.flavour|dump\.samples|outputfile|number\.of\.candidates|how\.many\.correct\.attributions|final\.ranking\.of\.candidates|show\.features|visualization|use\.color\.graphs|polygons\.on\.graph|identify\.points|classification)$/;

export type StyloSettings = typeof DEFAULTS;

/** `hint` says what to do instead. */
export function rejectSetting(settings: StyloSettings, name: keyof StyloSettings, hint: string): never {
  const value = settings[name];
  const valueText = typeof value === "boolean" ? String(value).toUpperCase() : JSON.stringify(value);
  throw new UsageError(`\`styloConfig\` has ${name} = ${valueText}, which is not supported. ${hint}`);
}

/** Applies the defaults. Throws for an unknown setting, and for a value of the wrong type. */
export function resolveStyloSettings(values: Map<string, StyloValue>): StyloSettings {
  const entries = [...values].filter(([name]) => !IGNORED_PATTERN.test(name));
  const unknownNames = entries.map(([name]) => name).filter((name) => !Object.hasOwn(DEFAULTS, name));
  if (unknownNames.length > 0)
    throw new UsageError(`\`styloConfig\` sets ${formatList(unknownNames)}, which burrows does not have.`);
  const settings = { ...DEFAULTS, ...Object.fromEntries(entries) };
  settings["stop.words"] = [settings["stop.words"]].flat().map(String);
  for (const name of Object.keys(DEFAULTS) as (keyof StyloSettings)[]) {
    const expectedType = typeof DEFAULTS[name];
    if (typeof settings[name] !== expectedType) rejectSetting(settings, name, `It must be a ${expectedType}.`);
  }
  return settings;
}
