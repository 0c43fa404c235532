import { isRangeAllocated, SLACK_BYTES } from "./bounds";

/**
 * A typed pointer, so that kernels can write `values[k]`. In the release build an access is a bare load or store. The
 * build with assertions checks that it lies in allocated memory.
 */
@unmanaged
export class Ptr<T> {
  [key: number]: T;

  @inline @operator("[]") get(index: usize): T {
    return load<T>(ASC_NO_ASSERT ? changetype<usize>(this) + index * sizeof<T>() : this.checkRead(index, sizeof<T>()));
  }

  @inline @operator("[]=") set(index: usize, value: T): void {
    store<T>(
      ASC_NO_ASSERT ? changetype<usize>(this) + index * sizeof<T>() : this.checkWrite(index, sizeof<T>()),
      value,
    );
  }

  @inline get address(): usize {
    return changetype<usize>(this);
  }

  /** Returns a pointer to element `index`, which may be negative. */
  @inline offsetBy(index: usize): Ptr<T> {
    return changetype<Ptr<T>>(changetype<usize>(this) + index * sizeof<T>());
  }

  /** Loads the 16 bytes that start at element `index`. */
  @inline loadVector(index: usize): v128 {
    return v128.load(
      ASC_NO_ASSERT ? changetype<usize>(this) + index * sizeof<T>() : this.checkRead(index, sizeof<v128>()),
    );
  }

  /** Loads element `index` into every lane. V8 may move a `splat` into a loop, but never a load. */
  @inline loadSplat(index: usize): v128 {
    return v128.load_splat<T>(
      ASC_NO_ASSERT ? changetype<usize>(this) + index * sizeof<T>() : this.checkRead(index, sizeof<T>()),
    );
  }

  @inline storeVector(index: usize, value: v128): void {
    v128.store(
      ASC_NO_ASSERT ? changetype<usize>(this) + index * sizeof<T>() : this.checkWrite(index, sizeof<v128>()),
      value,
    );
  }

  @inline clear(count: usize): void {
    memory.fill(
      ASC_NO_ASSERT ? changetype<usize>(this) : this.checkWrite(0, <u64>count * sizeof<T>()),
      0,
      count * sizeof<T>(),
    );
  }

  @inline copyFrom(source: Ptr<T>, count: usize): void {
    memory.copy(
      ASC_NO_ASSERT ? changetype<usize>(this) : this.checkWrite(0, <u64>count * sizeof<T>()),
      ASC_NO_ASSERT ? changetype<usize>(source) : source.checkRead(0, <u64>count * sizeof<T>()),
      count * sizeof<T>(),
    );
  }

  /** For assertions: returns whether the first `count` elements lie in allocated memory. */
  isAllocated(count: u64): bool {
    return isRangeAllocated(this.address, count * sizeof<T>(), 0);
  }

  // These assert that an access is in bounds, and return its address. The accessors select them with a conditional
  // expression, because even a dead `if` statement would change what the optimizer inlines in the release build.

  checkRead(index: usize, byteCount: u64): usize {
    const address = this.offsetBy(index).address;
    assert(isRangeAllocated(address, byteCount, SLACK_BYTES), "Ptr read outside static data and the allocated arena");
    return address;
  }

  checkWrite(index: usize, byteCount: u64): usize {
    const address = this.offsetBy(index).address;
    assert(isRangeAllocated(address, byteCount, SLACK_BYTES), "Ptr write outside static data and the allocated arena");
    return address;
  }
}

/** For assertions: returns whether each of the first `count` values is below `limit`. */
export function areAllBelow(values: Ptr<u32>, count: u32, limit: u32): bool {
  for (let index: u32 = 0; index < count; index++) if (values[index] >= limit) return false;
  return true;
}

/** Text kernels work on bare addresses. This gives one its type when it crosses the boundary to the host. */
export function toBytePtr(address: usize): Ptr<u8> {
  return changetype<Ptr<u8>>(address);
}

/** A kernel parameter that points to one of several element types. Another parameter says which. */
@unmanaged
export class UnionPtr<_A, _B, _C = _A, _D = _A> {
  @inline get address(): usize {
    return changetype<usize>(this);
  }

  @inline castTo<T>(): Ptr<T> {
    return changetype<Ptr<T>>(this);
  }
}

/** Stands for any one element type in a kernel's signature, which is then generic in TypeScript. */
@unmanaged
export class AnyElement {}
