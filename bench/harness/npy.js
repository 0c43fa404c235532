// Float64 arrays in .npy version 1. The drivers import this file while they are timed, so it has no dependencies.
import { readFileSync, writeFileSync } from "node:fs";

/** The magic string (6 bytes), the version (2) and the header length (2). */
const PREAMBLE_BYTES = 10;
const HEADER_LENGTH_OFFSET = 8;

/** Returns `data` as a view of `bytes`, whose offset must be a multiple of 8. */
export function decodeNpy(bytes) {
  const dataOffset = PREAMBLE_BYTES + bytes.readUInt16LE(HEADER_LENGTH_OFFSET);
  const [shapeText] = /\(.*\)/.exec(bytes.toString("latin1", PREAMBLE_BYTES, dataOffset));
  return {
    shape: shapeText.match(/\d+/g).map(Number),
    data: new Float64Array(bytes.buffer, bytes.byteOffset + dataOffset, (bytes.length - dataOffset) / 8),
  };
}

export const readNpy = (path) => decodeNpy(readFileSync(path));

export function writeNpy(path, { shape, data }) {
  // A header of 0x76 bytes, with its newline, makes the data start at byte 128.
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${shape.join(", ")},), }`.padEnd(0x76 - 1);
  writeFileSync(
    path,
    Buffer.concat([Buffer.from(`\x93NUMPY\x01\0\x76\0${header}\n`, "latin1"), Buffer.copyBytesFrom(data)]),
  );
}
