// Pairs the values of a repeated -o with those of --format and --figure.
import { extname, resolve } from "node:path";
import type { Encoder } from "../analyses/shared/output/encoders.ts";
import { UsageError } from "../utils/errors.ts";
import { formatCount, formatList } from "../utils/format.ts";

export interface Output {
  /** "-" is standard output. */
  path: string;
  format: string;
  figure: string | undefined;
}

interface OutputRequest {
  paths: string[];
  formats: string[];
  figures: string[];
  /** The format of standard output, unless `formats` has one for it. */
  stdoutFormat: string;
  /** The only default format, for a result that is itself a file. */
  fileFormat: string | undefined;
}

function findExtensionFormat(encoders: Map<string, Encoder>, path: string): string | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return encoders.entries().find(([, { extensions }]) => extensions.includes(extension))?.[0];
}

function createConflictError(message: string, option: string): UsageError {
  return new UsageError(message, { code: "CONFLICTING_OPTIONS", option });
}

/** One format for several paths applies to those whose extension names none. */
function selectFormats(encoders: Map<string, Encoder>, request: OutputRequest): string[] {
  const { paths, formats, stdoutFormat, fileFormat } = request;
  const unknownFormat = formats.find((format) => !encoders.has(format));
  if (unknownFormat !== undefined)
    throw new UsageError(`\`format\` expects ${formatList([...encoders.keys()], "or")}, but got "${unknownFormat}".`);
  if (formats.length === paths.length) return formats;
  const extensionFormats = paths.map((path) => findExtensionFormat(encoders, path));
  if (formats.length > 1 || (formats.length === 1 && !extensionFormats.includes(undefined))) {
    throw createConflictError(
      `There ${formats.length > 1 ? `are ${formats.length} values` : "is 1 value"} of \`format\` for ${formatCount(paths.length, "output")}. Pass one for each -o, in the same order.`,
      "format",
    );
  }
  return paths.map((path, index) => {
    const format = fileFormat ?? extensionFormats[index] ?? formats[0] ?? (path === "-" ? stdoutFormat : undefined);
    if (format) return format;
    const extensions = [...encoders.values()].flatMap((encoder) => encoder.extensions.map((suffix) => `.${suffix}`));
    throw new UsageError(
      `-o ${path} names no format of this result. Use the extension ${formatList(extensions, "or")}, or add \`format\`.`,
      { option: "output" },
    );
  });
}

/** One figure applies to every image file. Several apply to the image files in order. */
export function listOutputs(encoders: Map<string, Encoder>, request: OutputRequest): Output[] {
  const { paths, figures } = request;
  const repeatedPath = paths.find((path, index) =>
    paths.slice(0, index).some((other) => resolve(other) === resolve(path)),
  );
  if (repeatedPath !== undefined)
    throw createConflictError(`-o ${repeatedPath} is repeated. Give each output its own path.`, "output");
  const outputs = selectFormats(encoders, request).map((format, index): Output => ({
    path: paths[index],
    format,
    figure: figures[0],
  }));
  if (figures.length <= 1) return outputs;
  const images = outputs.filter(({ format }) => encoders.get(format)!.isSingleFigure);
  if (images.length !== figures.length) {
    throw createConflictError(
      `There are ${figures.length} values of \`figure\` for ${formatCount(images.length, "image file")}. Pass one for each .svg, .pdf or .png output, in the same order.`,
      "figure",
    );
  }
  for (const [index, image] of images.entries()) image.figure = figures[index];
  return outputs;
}
