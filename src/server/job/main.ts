// The entry point of a job thread of `burrows serve`.
import { type AnalysisName, loadAnalysis } from "../../analyses/registry.ts";
import { runCall } from "../../analyses/shared/analysis.ts";
import { applyViewSettings, loadEncoders } from "../../analyses/shared/output/encoders.ts";
import { figureOptions, splitFigureOptions } from "../../figures/options.ts";
import { resolveOptions } from "../../options/options.ts";
import { UsageError } from "../../utils/errors.ts";
import { formatList } from "../../utils/format.ts";
import { loadMediaTypes } from "../protocol/media-types.ts";
import { parseRequest } from "./body.ts";
import { parseCall } from "./call.ts";
import { loadUpload, sendLines, serveJobs } from "./thread.ts";

/** Whether a call counts its corpus exactly once, so that cached counts can replace it. */
function needsOneTable({ precomputed, features, segment }: Record<string, unknown>): boolean {
  return !precomputed && !Array.isArray(features) && !Array.isArray(segment);
}

serveJobs(async (job, request, name, acceptedFormat) => {
  const analysis = await loadAnalysis(name as AnalysisName);
  const { fields, bytes } = await parseRequest(request, { ...figureOptions, ...analysis.options });
  const [figureFields, { format: requestedFormat, ...callFields }] = splitFigureOptions(fields);
  const format = (requestedFormat ?? acceptedFormat) as string;
  const mediaTypes = await loadMediaTypes(analysis);
  const mediaType = mediaTypes.get(format);
  if (!mediaType) {
    const formats = formatList([...mediaTypes.keys()], "or");
    throw new UsageError(`\`format\` expects ${formats}, but got ${JSON.stringify(format).slice(0, 60)}.`);
  }
  const figureSettings = resolveOptions(figureOptions, figureFields as object);
  const encoder = (await loadEncoders(analysis)).get(format);
  // JSON omits the provenance, which would hash every text on every request.
  const hasProvenance = encoder?.includesProvenance === true && format !== "json";

  const usesCounts = analysis.capabilities?.acceptsCounts && !hasProvenance;
  const call = await parseCall(analysis, { fields: callFields, bytes }, job, (id, settings) =>
    loadUpload(id, usesCounts && settings && needsOneTable(settings) ? { settings, job } : undefined),
  );
  await applyViewSettings(analysis, [format], call.settings);
  const callJob = encoder ? job : job.withCallbacks({ onRows: sendLines });
  const result = await runCall({ analysis, ...call }, callJob, hasProvenance);
  return { chunks: (await encoder?.encode(result, figureSettings)) ?? [], mediaType };
});
