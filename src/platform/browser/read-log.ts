// A browser reads no files, so the log stays empty.
import type { FileRead } from "../types.ts";

export const withReadLog = <T>(_reads: FileRead[], callback: () => T): T => callback();
export const getReadLog = (): FileRead[] | undefined => undefined;
export const getFileVersion = (_path: string): string => "";
export const logFullRead = (_path: string, bytes: Uint8Array): Uint8Array => bytes;
export const logPartialRead = (): void => {};
