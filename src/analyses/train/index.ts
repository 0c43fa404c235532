import { listModelWarnings, type Model } from "../../classifiers/model.ts";
import { classifierOptions } from "../../classifiers/options.ts";
import { trainModel } from "../../classifiers/training.ts";
import { openReusableInput } from "../../classifiers/vectorization.ts";
import type { Tabulable } from "../../features/types.ts";
import { formatHeldOutAccuracy } from "../shared/accuracy.ts";
import { defineAnalysis } from "../shared/analysis.ts";

export default defineAnalysis({
  name: "train",
  summary: "Fit a classifier and save it as a model, which attribute accepts instead of the known texts.",
  inputs: [{ name: "known", kind: "corpus" }],
  options: classifierOptions,
  examples: ["burrows train novels/ -o novels.model", "burrows train novels/ --classifier delta -o delta.model"],
  loadView: () => import("./view.ts"),
  async run([knownInput]: [Tabulable], settings, job): Promise<Model> {
    const { model } = await trainModel(await openReusableInput(knownInput, settings, job), settings, job, true);
    if (model.heldOut) job.emitNotice(formatHeldOutAccuracy(model.heldOut));
    for (const warning of listModelWarnings(model)) job.emitNotice(warning);
    return model;
  },
});
