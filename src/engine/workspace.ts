import { instantiateSync } from "@assemblyscript/loader";
import { copyBytes, createKernelMemory } from "#platform";
import { type ArrayType, createSharedArray, type NumberArray, type SparseRows } from "../utils/typed-arrays.ts";
import getKernelBinary from "./generated/kernel-binary.ts";
import type { Handle, Kernels } from "./generated/kernels.ts";
import { createHostFunctions, createOutOfMemoryError } from "./host.ts";
import { type ElementOf, getAddress, type PointerTo } from "./pointers.ts";

/** WebAssembly memory never shrinks, so a workspace that grew beyond this is discarded rather than reused. */
const MAX_REUSABLE_BYTES = 256 * 2 ** 20;
const MAX_IDLE_WORKSPACES = 4;
/** 16 MiB, which holds the kernels' static data and a small job. */
const INITIAL_PAGE_COUNT = 256;

let kernelModule: WebAssembly.Module | undefined;
const idleWorkspaces: Workspace[] = [];

export function getKernelModule(): WebAssembly.Module {
  return (kernelModule ??= new WebAssembly.Module(getKernelBinary()));
}

/** Makes a worker use the module that the calling thread compiled. */
export function setKernelModule(module: WebAssembly.Module): void {
  kernelModule ??= module;
}

function createMemory(): WebAssembly.Memory {
  try {
    return createKernelMemory(INITIAL_PAGE_COUNT);
  } catch (cause) {
    throw createOutOfMemoryError("another WebAssembly memory", { cause });
  }
}

/** One instance of the kernels with its private memory: the whole boundary between TypeScript and WebAssembly. */
export class Workspace {
  readonly kernels: Kernels;
  readonly #memory = createMemory();

  constructor() {
    const host = { ...createHostFunctions(() => this.#memory.buffer) };
    const { exports } = instantiateSync(getKernelModule(), { env: { memory: this.#memory }, host }).instance;
    this.kernels = exports as unknown as Kernels;
  }

  /** Allocates `length` uninitialized elements. */
  allocate<T extends NumberArray>(arrayType: ArrayType<T>, length: number): PointerTo<T> {
    return this.kernels.allocateBytes(length * arrayType.BYTES_PER_ELEMENT);
  }

  allocateZeroed<T extends NumberArray>(arrayType: ArrayType<T>, length: number): PointerTo<T> {
    return this.kernels.allocateZeroedBytes(length * arrayType.BYTES_PER_ELEMENT);
  }

  copyIn<T extends NumberArray>(array: T): PointerTo<T> {
    const pointer = this.kernels.allocateBytes<ElementOf<T>>(array.byteLength);
    copyBytes(new Uint8Array(this.#memory.buffer, getAddress(pointer), array.byteLength), array);
    return pointer;
  }

  copyInRows({ width, starts, columns, values }: SparseRows): Handle<"SparseRows"> {
    const pointers = [this.copyIn(starts), this.copyIn(columns), this.copyIn(values)] as const;
    return this.kernels.createSparseRows(starts.length - 1, width, ...pointers);
  }

  /** Returns a view of the memory itself. Any later allocation, here or in a kernel, may detach it. */
  view<T extends NumberArray>(arrayType: ArrayType<T>, pointer: NoInfer<PointerTo<T>>, length: number): T {
    return new arrayType(this.#memory.buffer, getAddress(pointer), length);
  }

  copyOut<T extends NumberArray>(arrayType: ArrayType<T>, pointer: NoInfer<PointerTo<T>>, length: number): T {
    return this.view(arrayType, pointer, length).slice() as T;
  }

  /** Copies an array out into shared memory, which passes between threads without another copy. */
  copyOutShared<T extends NumberArray>(arrayType: ArrayType<T>, pointer: NoInfer<PointerTo<T>>, length: number): T {
    const array = createSharedArray(arrayType, length);
    copyBytes(array, this.view(arrayType, pointer, length));
    return array;
  }

  /** Runs `callback`, and then frees what it allocated. */
  withScope<T>(callback: () => T): T {
    const mark = this.kernels.getArenaMark();
    const result = callback();
    this.kernels.resetArena(mark);
    return result;
  }
}

function releaseWorkspace(workspace: Workspace): void {
  workspace.kernels.resetArena(null);
  if (workspace.kernels.getPeakBytes() <= MAX_REUSABLE_BYTES && idleWorkspaces.length < MAX_IDLE_WORKSPACES)
    idleWorkspaces.push(workspace);
}

/** Runs `callback` with an empty workspace, which is reused once it returns or, if it returns a promise, is fulfilled. */
export function withWorkspace<T>(callback: (workspace: Workspace) => T): T {
  const workspace = idleWorkspaces.pop() ?? new Workspace();
  const result = callback(workspace);
  if (result instanceof Promise)
    result.then(
      () => releaseWorkspace(workspace),
      () => {},
    );
  else releaseWorkspace(workspace);
  return result;
}
