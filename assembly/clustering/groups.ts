import { allocateArray, allocateZeroedArray, createStruct } from "../engine/arena";
import { areAllBelow, Ptr } from "../engine/pointer";

/** Texts grouped by a label such as their author. Group g is `members[starts[g]]` up to `members[starts[g + 1]]`. */
@unmanaged
export class TextGroups {
  textCount: u32;
  groupCount: u32;
  labels: Ptr<u32>;
  starts: Ptr<u32>;
  members: Ptr<u32>;

  @inline getSize(group: u32): u32 {
    return this.starts[group + 1] - this.starts[group];
  }
}

/** Groups texts by counting sort, and returns groups that refer to `labels`. Every label must be below `groupCount`. */
export function groupTextsByLabel(labels: Ptr<u32>, textCount: u32, groupCount: u32): TextGroups {
  if (!ASC_NO_ASSERT) assert(areAllBelow(labels, textCount, groupCount), "every label must be below groupCount");
  const groups = createStruct<TextGroups>();
  const starts = allocateZeroedArray<u32>(groupCount + 2);
  groups.textCount = textCount;
  groups.groupCount = groupCount;
  groups.labels = labels;
  groups.starts = starts;
  groups.members = allocateArray<u32>(textCount);
  for (let text: u32 = 0; text < textCount; text++) starts[labels[text] + 2] += 1;
  for (let group: u32 = 2; group < groupCount + 2; group++) starts[group] += starts[group - 1];
  for (let text: u32 = 0; text < textCount; text++) {
    const cursor = starts.offsetBy(labels[text] + 1);
    groups.members[cursor[0]] = text;
    cursor[0] += 1;
  }
  return groups;
}
