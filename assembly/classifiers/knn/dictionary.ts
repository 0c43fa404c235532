import { parseDecimal } from "../../corpus/decimal";
import { allocateArray, allocateZeroedArray, createStruct } from "../../engine/arena";
import { Ptr, toBytePtr } from "../../engine/pointer";

const HASH_MULTIPLIER: u64 = 0x9e3779b97f4a7c15;

/** Loads eight bytes at `address`, and zeroes those past `byteLength`. */
function loadWord(address: usize, byteLength: u32): u64 {
  const bytes = load<u64>(address);
  return byteLength >= 8 ? bytes : bytes & (((<u64>1) << (byteLength * 8)) - 1);
}

@unmanaged
class DictionaryEntry {
  /** The first eight bytes, so that most lookups never read the text. */
  prefix: u64;
  address: usize;
  byteLength: u32;
  column: u32;
  hash: u32;
}

/**
 * Assigns consecutive codes, from 0, to distinct pairs of a column and a value's bytes. Two columns never share a code,
 * so per-value data for all columns fits in one array. The bytes are referenced, not copied.
 */
@unmanaged
export class ValueDictionary {
  size: u32;
  entries: usize;
  /** By code: the value as a number, or NaN. */
  numbers: Ptr<f64>;
  /** Open addressing, with a load factor of at most 0.5. A slot holds a code plus 1, or 0 if it is empty. */
  slots: Ptr<u32>;
  mask: u32;

  @inline getEntry(code: u32): DictionaryEntry {
    return changetype<DictionaryEntry>(this.entries + code * offsetof<DictionaryEntry>());
  }

  /**
   * Returns the code of a value, adding it if it is new. `isFloat64` says that its bytes are an f64 rather than text.
   */
  @inline encodeValue(column: u32, address: usize, byteLength: u32, isFloat64: bool): u32 {
    const prefix = inline.always(loadWord(address, byteLength));
    let hashState = (prefix ^ (prefix >> 32) ^ ((<u64>column) << 40)) * HASH_MULTIPLIER;
    for (let offset: u32 = 8; offset < byteLength; offset += 8)
      hashState = (rotr(hashState, 29) ^ loadWord(address + offset, byteLength - offset)) * HASH_MULTIPLIER;
    const hash = <u32>(((hashState ^ (hashState >> 32)) * HASH_MULTIPLIER) >> 32);

    let slot = hash & this.mask;
    let code = this.slots[slot] - 1;
    while (code != u32.MAX_VALUE) {
      const entry = this.getEntry(code);
      const isCandidate =
        entry.hash == hash && entry.prefix == prefix && entry.column == column && entry.byteLength == byteLength;
      if (isCandidate && (byteLength <= 8 || memory.compare(entry.address, address, byteLength) == 0)) break;
      slot = (slot + 1) & this.mask;
      code = this.slots[slot] - 1;
    }
    if (code == u32.MAX_VALUE) {
      code = this.size++;
      const entry = this.getEntry(code);
      entry.prefix = prefix;
      entry.address = address;
      entry.byteLength = byteLength;
      entry.column = column;
      entry.hash = hash;
      this.numbers[code] = isFloat64 ? reinterpret<f64>(prefix) : parseDecimal(toBytePtr(address), byteLength);
      this.slots[slot] = code + 1;
      if (this.size > this.mask >> 1) this.resize(4 * (this.mask + 1));
    }
    return code;
  }

  resize(capacity: u32): void {
    this.slots = allocateZeroedArray<u32>(capacity);
    this.mask = capacity - 1;
    for (let code: u32 = 0; code < this.size; code++) {
      let slot = this.getEntry(code).hash & this.mask;
      while (this.slots[slot] != 0) slot = (slot + 1) & this.mask;
      this.slots[slot] = code + 1;
    }
  }
}

/**
 * Returns an empty dictionary for up to `capacity` distinct values. Unused capacity costs nothing, because its pages
 * are not touched.
 */
export function createValueDictionary(capacity: f64): ValueDictionary {
  const dictionary = createStruct<ValueDictionary>();
  dictionary.entries = allocateArray<u8>(<u64>capacity * offsetof<DictionaryEntry>()).address;
  dictionary.numbers = allocateArray<f64>(<u64>capacity);
  dictionary.resize(1024);
  return dictionary;
}

/** Returns the number of codes in `dictionary`. */
export function getDictionarySize(dictionary: ValueDictionary): u32 {
  return dictionary.size;
}

/** Returns the numeric value of each code: NaN for a symbol, and Infinity for text that the host must parse. */
export function getDictionaryNumbers(dictionary: ValueDictionary): Ptr<f64> {
  return dictionary.numbers;
}

/** Returns a pointer to the bytes of the value with `code`, in the input where it first occurred. */
export function getDictionaryValueBytes(dictionary: ValueDictionary, code: u32): Ptr<u8> {
  if (!ASC_NO_ASSERT) assert(code < dictionary.size, "code must be below the size of dictionary");
  return toBytePtr(dictionary.getEntry(code).address);
}

/** Returns the byte length of the value with `code`. */
export function getDictionaryValueLength(dictionary: ValueDictionary, code: u32): u32 {
  return dictionary.getEntry(code).byteLength;
}

/**
 * Writes the `codes` of a row of `values`. Compares them by their bits, so that a NaN payload can identify a symbol.
 */
export function encodeNumericRow(
  dictionary: ValueDictionary,
  values: Ptr<f64>,
  columnCount: u32,
  codes: Ptr<u32>,
): void {
  for (let column: u32 = 0; column < columnCount; column++) {
    // Normalize −0 to +0.
    if (values[column] == 0) values[column] = 0;
    codes[column] = dictionary.encodeValue(column, values.offsetBy(column).address, 8, true);
  }
}
