import { formatFeatureBlocks } from "../../classifiers/pipeline.ts";
import type { Model } from "../../classifiers/model.ts";
import { encodeModelChunks } from "../../classifiers/serialization/model-file.ts";
import { serializeModel } from "../../classifiers/serialization/stored-model.ts";
import { encodeJson } from "../../formats/json.ts";
import type { Provenance } from "../../formats/provenance.ts";
import type { View } from "../../formats/view.ts";
import type { Encoder } from "../shared/output/encoders.ts";

/** Replaces the generic JSON encoder, so that the keys are those of the model file and not the in-memory names. */
const jsonEncoder: Encoder = {
  extensions: ["json"],
  mediaType: "application/json",
  includesProvenance: true,
  encode: (model: Model & { provenance?: Provenance }) =>
    encodeJson({ ...serializeModel(model), provenance: model.provenance }),
};

export default {
  fileFormat: "model",
  formats: { model: { extensions: ["model"], encode: encodeModelChunks }, json: jsonEncoder },
  toTable: ({ classifier, vocabulary, authors, works, heldOut }) => ({
    header: ["classifier", "features", "authors", "works", "held_out_accuracy"],
    rows: [[classifier, formatFeatureBlocks(vocabulary), authors.length, works.length, heldOut?.accuracy ?? null]],
  }),
} satisfies View<Model>;
