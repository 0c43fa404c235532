import type { Workspace } from "../../engine/workspace.ts";
import { loadFrequencies } from "../../features/frequencies.ts";
import type { Selection } from "../../features/types.ts";
import { SCALINGS } from "../../measures/steps.ts";
import { Vectors } from "../../measures/vectors.ts";

export function loadZScores(workspace: Workspace, selection: Selection): Vectors {
  return Vectors.fromRows(workspace, loadFrequencies(workspace, selection)).applySteps([SCALINGS.z]);
}
