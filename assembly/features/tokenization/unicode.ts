// UTF-8 encoding and decoding, and the properties of each code point. All text is valid UTF-8 when it reaches a kernel.
//
//   TRAITS[PAGES[PAGE_INDEX[codePoint >> 8] << 8 | codePoint & 255]] = | offset to lowercase: 24 | flags: 5 | kind: 3 |
import { PAGE_INDEX, PAGES, TRAITS } from "../../generated/unicode";

export const KIND_MASK: i32 = 7;
export const CASE_SHIFT: i32 = 8;

export const GERESH: u32 = 0x5f3;
export const GERSHAYIM: u32 = 0x5f4;

export function getTraits(codePoint: u32): i32 {
  const page = <usize>load<u8>(codePoint >> 8, PAGE_INDEX);
  return load<i32>((<usize>load<u8>((page << 8) | (codePoint & 255), PAGES)) << 2, TRAITS);
}

export function getKind(codePoint: u32): i32 {
  return inline.always(getTraits(codePoint)) & KIND_MASK;
}

/** Whether a character is the zero-width joiner or non-joiner. */
export function isJoinControl(codePoint: u32): bool {
  return codePoint == 0x200c || codePoint == 0x200d;
}

/** Returns the number of bytes that encode `codePoint`. */
export function getUtf8Length(codePoint: u32): u32 {
  return 1 + u32(codePoint >= 0x80) + u32(codePoint >= 0x800) + u32(codePoint >= 0x10000);
}

export function decodeUtf8(address: usize): u32 {
  const leadByte = <u32>load<u8>(address);
  if (leadByte < 0x80) return leadByte;
  const secondBits = (<u32>load<u8>(address, 1)) & 63;
  if (leadByte < 0xe0) return ((leadByte & 31) << 6) | secondBits;
  const middleBits = (secondBits << 6) | ((<u32>load<u8>(address, 2)) & 63);
  if (leadByte < 0xf0) return ((leadByte & 15) << 12) | middleBits;
  return ((leadByte & 7) << 18) | (middleBits << 6) | ((<u32>load<u8>(address, 3)) & 63);
}

/** Returns the code point that ends at `address`. */
export function decodeUtf8Before(address: usize): u32 {
  do address--;
  while ((load<u8>(address) & 0xc0) == 0x80);
  return inline.always(decodeUtf8(address));
}

/** Writes a code point, and returns the address after it. */
export function encodeUtf8(codePoint: u32, address: usize): usize {
  const byteLength = inline.always(getUtf8Length(codePoint));
  for (let index = byteLength - 1; index > 0; index--) {
    store<u8>(address + index, 0x80 | (codePoint & 63));
    codePoint >>= 6;
  }
  store<u8>(address, byteLength == 1 ? codePoint : codePoint | (0xf00 >> byteLength));
  return address + byteLength;
}

export function countCodePoints(start: usize, end: usize): u32 {
  let count: u32 = 0;
  for (let address = start; address < end; address++) count += u32((load<u8>(address) & 0xc0) != 0x80);
  return count;
}
