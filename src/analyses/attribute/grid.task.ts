import { trainModel } from "../../classifiers/training.ts";
import { Engine } from "../../engine/engine.ts";
import { Job } from "../../engine/job.ts";
import { defineTask } from "../../engine/task.ts";
import type { FrequencyTable } from "../../features/types.ts";
import { createGarbageReporter } from "../../utils/typed-arrays.ts";
import { applyModel } from "./attribution.ts";
import type { AttributeSettings } from "./options.ts";
import type { AttributeResult } from "./types.ts";

interface GridTaskInput {
  knownTable: FrequencyTable;
  unknownTable: FrequencyTable;
  /** The items. */
  runSettings: AttributeSettings[];
  bytesPerFit: number;
}

/** Each setting is fitted, calibrated and applied on one thread. */
export default defineTask("attribute/grid", async (input: GridTaskInput, { items }) => {
  const job = new Job(new Engine({ threads: 1, useCallingThread: true }));
  const results: [item: number, result: AttributeResult][] = [];
  const reportGarbage = createGarbageReporter();
  for await (const item of items) {
    const settings = input.runSettings[item];
    const model = await trainModel(input.knownTable, settings, job, false);
    results.push([item, await applyModel(model, input.unknownTable, settings, job)]);
    reportGarbage(input.bytesPerFit);
  }
  return results;
});
