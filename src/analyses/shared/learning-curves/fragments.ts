// Random fragments of tokenized texts.
import type { Pointer } from "../../../engine/generated/kernels.ts";
import type { Workspace } from "../../../engine/workspace.ts";
import type { SelectionSettings } from "../../../features/options.ts";
import type { SamplingMethod } from "../../../features/sampling.ts";
import type { TokenStream } from "../../../features/tables/tokens.ts";
import type { Method } from "../../../measures/method.ts";
import type { Random } from "../../../utils/random.ts";

/** The input and settings that all learning curves have in common. */
export interface CurveExperiment {
  stream: TokenStream;
  selectionSettings: SelectionSettings;
  mfw: number;
  method: Method;
  samplingMethod: SamplingMethod;
  /** The fragment lengths, ascending. */
  lengths: number[];
  repeatCount: number;
  seed: number;
}

/** Features are selected again for every trial, which would repeat each notice. */
export const SILENT_JOB = { emitNotice(): void {} };

export function getTextLength({ starts }: TokenStream, text: number): number {
  return starts[text + 1] - starts[text];
}

/** Draws fragments of one text. For bags, the constructor allocates a copy of the text in the workspace. */
export class FragmentSampler {
  readonly #workspace: Workspace;
  readonly #tokens: Uint32Array;
  readonly #bagSource: Pointer<"u32"> | undefined;

  constructor(workspace: Workspace, { stream, samplingMethod }: CurveExperiment, text: number) {
    this.#workspace = workspace;
    this.#tokens = stream.tokens.subarray(stream.starts[text], stream.starts[text + 1]);
    this.#bagSource = samplingMethod === "bag" ? workspace.copyIn(this.#tokens) : undefined;
  }

  /** Writes one or two disjoint fragments of `length` tokens, consecutively. The text must be long enough for them. */
  drawFragments(length: number, fragmentCount: number, random: Random, output: Pointer<"u32">): void {
    const [textLength, totalLength] = [this.#tokens.length, fragmentCount * length];
    if (this.#bagSource !== undefined) {
      this.#workspace.kernels.drawBagOfWords(this.#bagSource, textLength, totalLength, random.nextFloat(), output);
      return;
    }
    const offsets = Array.from({ length: fragmentCount }, () => random.nextInteger(textLength - totalLength + 1));
    const starts = offsets.sort((a, b) => a - b).map((offset, index) => offset + index * length);
    const outputView = this.#workspace.view(Uint32Array, output, totalLength);
    for (const [index, start] of random.shuffle(starts).entries())
      outputView.set(this.#tokens.subarray(start, start + length), index * length);
  }
}
