// Arithmetic and casts on the opaque pointers of the kernel boundary.
import type { ArrayType, NumberArray } from "../utils/typed-arrays.ts";
import type { ElementType, Pointer } from "./generated/kernels.ts";

/** The kernels' element type for a typed array. */
export type ElementOf<T extends NumberArray> = {
  Uint8Array: "u8";
  Uint16Array: "u16";
  Int32Array: "i32";
  Uint32Array: "u32";
  Float32Array: "f32";
  Float64Array: "f64";
}[T[typeof Symbol.toStringTag]];

/** A pointer to the elements of a typed array of type `T`. */
export type PointerTo<T extends NumberArray> = Pointer<ElementOf<T>>;

/** Returns the byte offset in the workspace's memory. WebAssembly returns addresses above 2 GiB as negative numbers. */
export function getAddress(pointer: Pointer<ElementType>): number {
  return (pointer as unknown as number) >>> 0;
}

/** Returns the pointer to element `index` of the array at `pointer`. */
export function offsetPointer<T extends NumberArray>(
  arrayType: ArrayType<T>,
  pointer: NoInfer<PointerTo<T>>,
  index: number,
): PointerTo<T> {
  return (getAddress(pointer) + index * arrayType.BYTES_PER_ELEMENT) as unknown as PointerTo<T>;
}

/** Reinterprets the memory at `pointer` as elements of type `T`. */
export function castPointer<T extends ElementType>(pointer: Pointer<ElementType>): Pointer<T> {
  return pointer as Pointer<T>;
}
