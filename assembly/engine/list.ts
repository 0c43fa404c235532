import { allocateArray, createStruct } from "./arena";
import { AnyElement, Ptr } from "./pointer";

/** A vector store may overrun the reserved capacity by this many elements. */
const OVERRUN_ELEMENTS: u64 = 16;
/** Untouched pages cost nothing, so a list with less capacity than this grows fourfold. A larger one doubles. */
const DOUBLING_THRESHOLD: u32 = 1 << 22;

/**
 * A growable array. It grows by reallocating at the top of the arena, so it must not grow after an arena mark that it
 * outlives.
 */
@unmanaged
export class List<T> {
  items: Ptr<T>;
  length: u32;
  capacity: u32;

  /** Ensures capacity for `count` more elements, and returns a pointer to the end of the list. `items` may move. */
  @inline reserve(count: u64): Ptr<T> {
    const requiredCapacity = count + this.length + OVERRUN_ELEMENTS;
    if (requiredCapacity > this.capacity) this.grow(requiredCapacity);
    return this.items.offsetBy(this.length);
  }

  @inline push(value: T): void {
    this.reserve(1)[0] = value;
    this.length++;
  }

  /** Appends the bytes from `start` up to `end` to a list of bytes. */
  @inline appendBytes(start: usize, end: usize): void {
    const byteLength = u32(end - start);
    const target = this.reserve(byteLength);
    // Most strings fit one vector, and memory.copy is a call out of WebAssembly.
    for (let offset: u32 = 0; offset < byteLength; offset += 16) target.storeVector(offset, v128.load(start + offset));
    this.length += byteLength;
  }

  /** Extends the list with zeros. */
  @inline extendTo(length: u32): Ptr<T> {
    if (length > this.length) {
      this.reserve(length - this.length).clear(length - this.length);
      this.length = length;
    }
    return this.items;
  }

  grow(requiredCapacity: u64): void {
    const capacity = max(requiredCapacity, <u64>this.capacity * (this.capacity < DOUBLING_THRESHOLD ? 4 : 2));
    const items = allocateArray<T>(capacity);
    items.copyFrom(this.items, this.length);
    this.items = items;
    this.capacity = <u32>capacity;
  }
}

export function createList<T>(): List<T> {
  return createStruct<List<T>>();
}

/** Returns a pointer to the elements of `list`, which is valid until the list grows. */
export function getListItems(list: List<AnyElement>): Ptr<AnyElement> {
  return list.items;
}

/** Returns the number of elements in `list`. */
export function getListLength(list: List<AnyElement>): u32 {
  return list.length;
}
