import { createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr } from "../../engine/pointer";

/** Packed UTF-8 strings. String i is the bytes from `offsets[i]` up to `offsets[i + 1]`. */
@unmanaged
export class StringTable {
  bytes: List<u8>;
  offsets: List<u32>;

  @inline get count(): u32 {
    return this.offsets.length - 1;
  }

  @inline getStart(index: u32): usize {
    return this.bytes.items.address + this.offsets.items[index];
  }

  @inline getByteLength(index: u32): u32 {
    return this.offsets.items[index + 1] - this.offsets.items[index];
  }

  /** Appends bytes to the string that the next `finishString` ends. */
  appendBytes(start: usize, byteLength: u32): void {
    this.bytes.appendBytes(start, start + byteLength);
  }

  @inline finishString(): void {
    this.offsets.push(this.bytes.length);
  }
}

export function createStringTable(): StringTable {
  const strings = createStruct<StringTable>();
  strings.bytes = createList<u8>();
  strings.offsets = createList<u32>();
  strings.finishString();
  return strings;
}

/** Returns a string table that refers to the given arrays without copying. `offsets` has `stringCount + 1` entries. */
export function wrapStringTable(bytes: Ptr<u8>, offsets: Ptr<u32>, stringCount: u32): StringTable {
  if (!ASC_NO_ASSERT) {
    assert(bytes.isAllocated(offsets[stringCount]), "bytes must have offsets[stringCount] allocated elements");
  }
  const strings = createStringTable();
  strings.bytes.items = bytes;
  strings.bytes.length = offsets[stringCount];
  strings.offsets.items = offsets;
  strings.offsets.length = stringCount + 1;
  return strings;
}

/** Returns the concatenated UTF-8 bytes of `strings`. */
export function getStringTableBytes(strings: StringTable): List<u8> {
  return strings.bytes;
}

/** Returns the byte offset of each string, followed by the total byte length. */
export function getStringTableOffsets(strings: StringTable): List<u32> {
  return strings.offsets;
}
