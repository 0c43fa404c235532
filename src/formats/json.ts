import { encodeFragments, type Fragment } from "./numbers.ts";
import type { Chunks } from "./view.ts";

function replaceTypedArray(_key: string, value: unknown): unknown {
  return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
}

function serializeValue(value: unknown): Fragment[] {
  return ArrayBuffer.isView(value) ? ["[", value as Float64Array, "]"] : [JSON.stringify(value, replaceTypedArray)];
}

function* generateFragments(result: object): Generator<Fragment> {
  let separator = "{\n";
  for (const [key, value] of Object.entries(result)) {
    if (value === undefined) continue;
    yield `${separator}  ${JSON.stringify(key)}: `;
    separator = ",\n";
    if (!Array.isArray(value) || typeof value[0] !== "object") {
      yield* serializeValue(value);
      continue;
    }
    for (const [index, item] of value.entries()) {
      yield `${index === 0 ? "[" : ","}\n    `;
      yield* serializeValue(item);
    }
    yield "\n  ]";
  }
  yield "\n}\n";
}

/** Writes one line per key and per array item, so that the output may exceed the maximum string length. */
export function encodeJson(result: object): Chunks {
  return encodeFragments(generateFragments(result));
}
