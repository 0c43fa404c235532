import { viewBytes } from "../utils/typed-arrays.ts";
import type { Chunks, Matrix } from "./view.ts";

/** NumPy's format, version 1.0: a magic string, the header's length, a header padded to 64 bytes, then the cells. */
export function* encodeNpy({ shape, rows }: Matrix): Chunks {
  const magic = "\x93NUMPY\x01\x00";
  const prefixLength = magic.length + 2;
  const fields = `{'descr': '<f8', 'fortran_order': False, 'shape': (${shape.join(", ")}), }`;
  const header = `${fields.padEnd(Math.ceil((prefixLength + fields.length + 1) / 64) * 64 - prefixLength - 1)}\n`;
  const preamble = `${magic}${String.fromCharCode(header.length, 0)}${header}`;
  yield Uint8Array.from(preamble, (character) => character.charCodeAt(0));
  for (const row of rows) yield viewBytes(row);
}
