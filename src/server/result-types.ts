// scripts/build/result-schemas.js converts these types to the JSON Schemas of the OpenAPI document.
import type { AnalysisName, analyses } from "../analyses/registry.ts";
import type { Model } from "../classifiers/model.ts";
import type { serializeModel } from "../classifiers/serialization/stored-model.ts";

type Result<Name extends AnalysisName> = Awaited<
  ReturnType<Awaited<ReturnType<(typeof analyses)[Name]>>["default"]["run"]>
>;

/** What each analysis writes as JSON. A model has the keys of its file. */
export type JsonResults = {
  [Name in AnalysisName]: Result<Name> extends Model ? ReturnType<typeof serializeModel> : Result<Name>;
};
