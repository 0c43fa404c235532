import { describeModel } from "../../classifiers/effective-settings.ts";
import { isModel, type Model } from "../../classifiers/model.ts";
import { classifierOptions, findNonDefaultKeys, fittingOptions } from "../../classifiers/options.ts";
import { loadModel, MODEL_FILE_KIND } from "../../classifiers/serialization/model-file.ts";
import { trainModel } from "../../classifiers/training.ts";
import { openReusableInput } from "../../classifiers/vectorization.ts";
import type { CorpusInput } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { wordOptions } from "../../features/options.ts";
import { reportFeatureCount } from "../../features/select.ts";
import { getBlockWidths } from "../../features/tables/vocabulary.ts";
import type { Tabulable } from "../../features/types.ts";
import { mentionOption, resolveOptions, type Settings } from "../../options/options.ts";
import { readStoredKind } from "../../storage/files.ts";
import { UsageError } from "../../utils/errors.ts";
import { formatCount, formatList } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { getFirstSettings, isGrid, withClassifierAxes } from "../shared/grid/classifier-options.ts";
import { openDisjointInputs } from "../shared/known-corpus.ts";
import { applyModel } from "./attribution.ts";
import gridTask from "./grid.task.ts";
import { attributeOptions, type AttributeSettings } from "./options.ts";
import type { AttributeResult, Attribution } from "./types.ts";

/** A path that ends in `.model` is read as a model whatever its content, so that a corrupt one is reported as such. */
function resolveModel(input: unknown): Model | undefined {
  if (isModel(input)) return input;
  const isModelPath =
    typeof input === "string" && (readStoredKind(input) === MODEL_FILE_KIND || input.endsWith(".model"));
  return isModelPath ? loadModel(input) : undefined;
}

function assertSettingsApplyToModel(model: Model, settings: AttributeSettings): void {
  if (settings.verify) {
    throw new UsageError(
      "`verify` needs the known texts, which a model does not contain. Pass them instead of the model.",
      {
        code: "CONFLICTING_OPTIONS",
      },
    );
  }
  const mentions = findNonDefaultKeys({ ...fittingOptions, where: classifierOptions.where }, settings)
    .filter(
      (key) => JSON.stringify(settings[key as keyof AttributeSettings]) !== JSON.stringify(describeModel(model)[key]),
    )
    .map((key) => mentionOption(key));
  if (mentions.length > 0) {
    throw new UsageError(`The model is already fitted. Pass ${formatList(mentions)} to burrows train.`, {
      code: "CONFLICTING_OPTIONS",
    });
  }
}

async function addVerificationDecisions(
  attributions: Attribution[],
  inputs: [CorpusInput, CorpusInput],
  settings: AttributeSettings,
  job: Job,
): Promise<void> {
  const { verificationOptions } = await import("../shared/verification/options.ts");
  const { verifyTexts } = await import("../shared/verification/verification.ts");
  const inheritedEntries = Object.entries(settings).filter(
    ([key]) => key in wordOptions || key === "seed" || key === "groupBy",
  );
  const verificationSettings = resolveOptions(verificationOptions, Object.fromEntries(inheritedEntries));
  const { verifications } = await verifyTexts(inputs, verificationSettings, job.withoutNotices());
  const decisions = new Map(
    verifications.map(({ text, candidate, verdict }) => [JSON.stringify([text, candidate]), verdict]),
  );
  for (const attribution of attributions)
    attribution.verdict = decisions.get(JSON.stringify([attribution.name, attribution.predicted])) ?? "undecided";
}

const gridOptions = withClassifierAxes(attributeOptions);

type Run<RunSettings> = (
  inputs: [Tabulable | Model, Tabulable],
  settings: RunSettings,
  job: Job,
) => Promise<AttributeResult>;

/** Extends a run with one setting to lists of settings. */
function withGrid(attributeOnce: Run<AttributeSettings>): Run<Settings<typeof gridOptions>> {
  return async (inputs, settings, job) => {
    if (!isGrid(settings)) return attributeOnce(inputs, getFirstSettings(settings), job);
    if (resolveModel(inputs[0])) {
      throw new UsageError(
        "A model is fitted with one setting, so no option can be a list. Pass the known texts instead.",
        {
          code: "CONFLICTING_OPTIONS",
        },
      );
    }
    return (await import("./grid.ts")).attributeOnGrid(inputs as [Tabulable, Tabulable], settings, job, attributeOnce);
  };
}

export default defineAnalysis({
  name: "attribute",
  summary: "Predict which known author wrote each text, and with what probability.",
  inputs: [
    { name: "known", kind: "corpus", acceptsModel: true },
    { name: "unknown", kind: "corpus" },
  ],
  options: gridOptions,
  examples: [
    "burrows attribute known/ disputed/",
    "burrows attribute novels.model letter.txt --format json",
    "burrows attribute known/ disputed/ --classifier delta --measure burrows --mfw 500",
    "burrows attribute known/ disputed/ --classifier ridge,delta --mfw 500:5000:500",
    "burrows attribute known/ disputed/ --verify",
  ],
  tasks: [gridTask],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  run: withGrid(async (inputs, settings, job) => {
    if (settings.verify && settings.segment)
      throw new UsageError("`verify` applies to whole texts. Omit `segment`.", { code: "CONFLICTING_OPTIONS" });
    const savedModel = resolveModel(inputs[0]);
    if (savedModel) assertSettingsApplyToModel(savedModel, settings);
    const [knownInput, unknownInput] = savedModel
      ? [savedModel, await openReusableInput(inputs[1], settings, job)]
      : await openDisjointInputs(inputs as [Tabulable, Tabulable], settings, job);
    const refittableModel = isModel(knownInput)
      ? { model: knownInput }
      : await trainModel(knownInput, settings, job, settings.secondOpinion);
    if (savedModel) job.reportSettings(describeModel(savedModel));
    if (savedModel) reportFeatureCount([sum(getBlockWidths(savedModel.vocabulary))], job);
    const result = await applyModel(refittableModel, unknownInput, settings, job);
    if (settings.verify) {
      await addVerificationDecisions(
        result.texts,
        [knownInput, unknownInput] as [CorpusInput, CorpusInput],
        settings,
        job,
      );
    } else if (!refittableModel.model.openSet) {
      result.caveats.push(
        `Attribution only chooses among the ${formatCount(result.authors.length, "known author")}. If the true author may be none of them, ${savedModel ? "use burrows verify" : "set `verify`"}.`,
      );
    }
    for (const warning of result.caveats) job.emitNotice(warning);
    return result;
  }),
});
