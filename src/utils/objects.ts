/**
 * Whether `value` is an object literal or has no prototype. It may come from another realm, such as a Jest test, whose
 * `Object.prototype` is not this realm's.
 */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A dynamic import of a module whose default export is a `T`. */
export type Loader<T> = () => Promise<{ default: T }>;

/** Returns `table[name]`, unless that is an inherited property such as "constructor". */
export function getOwnProperty<T>(table: Record<string, T> | undefined, name: string): T | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}
