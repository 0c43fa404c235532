// Checks the lengths in the FlatBuffers metadata of an Arrow file. The decoder allocates by them without a bounds check.
//
// A table's fields are addressed by their index in Message.fbs, Schema.fbs and File.fbs of the Arrow specification.
import { decodeLatin1 } from "#platform";

const FILE_MAGIC = "ARROW1";
const CONTINUATION_MARKER = -1;
const HeaderType = { Schema: 1, DictionaryBatch: 2 };
const UNION_TYPE = 14;
const OFFSET_BYTES = 4;
const LONG_BYTES = 8;
/** The size of a FieldNode and of a Buffer. */
const PAIR_BYTES = 16;
const BLOCK_BYTES = 24;
/** Tables may share vectors and strings, but the total that they refer to is at most this multiple of the file's size. */
const MAX_SHARING_FACTOR = 2;
/** An array of up to this many values may take no space, as one of nulls does. A longer one needs a bit per value. */
const MAX_EMPTY_ARRAY_LENGTH = 2 ** 20;
const MAX_VALUES_PER_BYTE = 8;
const MAX_VALUES_PER_COMPRESSED_BYTE = 200;

class MetadataChecker {
  readonly #view: DataView;
  #remainingBytes: number;

  constructor(bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#remainingBytes = MAX_SHARING_FACTOR * bytes.length;
  }

  checkFile(): void {
    const footerEnd = this.#view.byteLength - FILE_MAGIC.length - OFFSET_BYTES;
    const footer = this.#followOffset(footerEnd - this.#readInt32(footerEnd));
    this.#checkSchema(this.#findChild(footer, 1));
    for (const fieldIndex of [2, 3])
      this.#checkVector(footer, fieldIndex, BLOCK_BYTES, (block) => this.#checkMessage(this.#readLength(block)));
    this.#checkKeyValues(footer, 4);
  }

  checkStream(): void {
    for (let position = 0; position < this.#view.byteLength;) position = this.#checkMessage(position);
  }

  #readInt32(position: number): number {
    return this.#view.getInt32(position, true);
  }

  /** Reads a 64-bit length or offset. A negative one is read as larger than any file. */
  #readLength(position: number): number {
    return Number(this.#view.getBigUint64(position, true));
  }

  #followOffset(position: number): number {
    return position + this.#readInt32(position);
  }

  #assertInFile(position: number, byteLength: number): void {
    if (byteLength < 0 || position + byteLength > this.#view.byteLength)
      throw new Error(`its metadata declares ${byteLength} bytes at offset ${position}, which the file does not have`);
  }

  /** Returns the position of a field's value, or 0 if the table or the field is absent. */
  #findField(table: number, fieldIndex: number): number {
    if (table === 0) return 0;
    const vtable = table - this.#readInt32(table);
    const entry = 4 + 2 * fieldIndex;
    const offset = entry < this.#view.getInt16(vtable, true) ? this.#view.getInt16(vtable + entry, true) : 0;
    return offset && table + offset;
  }

  /** Returns the position of the table, vector or string that a field refers to, or 0. */
  #findChild(table: number, fieldIndex: number): number {
    const field = this.#findField(table, fieldIndex);
    return field && this.#followOffset(field);
  }

  #readByteField(table: number, fieldIndex: number): number {
    const field = this.#findField(table, fieldIndex);
    return field && this.#view.getUint8(field);
  }

  /** A string is a vector with an `elementBytes` of 1. */
  #checkVector(table: number, fieldIndex: number, elementBytes: number, onElement?: (position: number) => void): void {
    const field = this.#findField(table, fieldIndex);
    if (field === 0) return;
    const start = this.#followOffset(field) + OFFSET_BYTES;
    const byteLength = elementBytes * this.#readInt32(start - OFFSET_BYTES);
    this.#assertInFile(start, byteLength);
    if ((this.#remainingBytes -= byteLength) < 0) throw new Error("its metadata refers to the same bytes repeatedly");
    if (onElement) for (let offset = 0; offset < byteLength; offset += elementBytes) onElement(start + offset);
  }

  #checkKeyValues(table: number, fieldIndex: number): void {
    this.#checkVector(table, fieldIndex, OFFSET_BYTES, (element) => {
      for (const stringIndex of [0, 1]) this.#checkVector(this.#followOffset(element), stringIndex, 1);
    });
  }

  #checkFields(table: number, fieldIndex: number): void {
    this.#checkVector(table, fieldIndex, OFFSET_BYTES, (element) => {
      const field = this.#followOffset(element);
      this.#checkVector(field, 0, 1);
      if (this.#readByteField(field, 2) === UNION_TYPE) this.#checkVector(this.#findChild(field, 3), 1, OFFSET_BYTES);
      this.#checkFields(field, 5);
      this.#checkKeyValues(field, 6);
    });
  }

  #checkSchema(schema: number): void {
    this.#checkFields(schema, 1);
    this.#checkKeyValues(schema, 2);
  }

  #checkRecordBatch(batch: number, bodyLength: number): void {
    const valuesPerByte = this.#findField(batch, 3) ? MAX_VALUES_PER_COMPRESSED_BYTE : MAX_VALUES_PER_BYTE;
    this.#checkVector(batch, 1, PAIR_BYTES, (node) => {
      const valueCount = this.#readLength(node);
      if (valueCount > Math.max(MAX_EMPTY_ARRAY_LENGTH, valuesPerByte * bodyLength))
        throw new Error(`its metadata declares ${valueCount} values in ${bodyLength} bytes`);
    });
    this.#checkVector(batch, 2, PAIR_BYTES);
    this.#checkVector(batch, 4, LONG_BYTES);
  }

  /** Returns the position of the next message, or Infinity after the end-of-stream marker. */
  #checkMessage(position: number): number {
    const start = position + OFFSET_BYTES * (this.#readInt32(position) === CONTINUATION_MARKER ? 2 : 1);
    const metadataLength = this.#readInt32(start - OFFSET_BYTES);
    if (metadataLength === 0) return Infinity;
    this.#assertInFile(start, metadataLength);
    const message = this.#followOffset(start);
    const headerType = this.#readByteField(message, 1);
    const header = this.#findChild(message, 2);
    const bodyLengthField = header && this.#findField(message, 3);
    const bodyLength = bodyLengthField && this.#readLength(bodyLengthField);
    this.#assertInFile(start + metadataLength, bodyLength);
    if (headerType === HeaderType.Schema) this.#checkSchema(header);
    else if (headerType === HeaderType.DictionaryBatch) this.#checkRecordBatch(this.#findChild(header, 1), bodyLength);
    else this.#checkRecordBatch(header, bodyLength);
    this.#checkKeyValues(message, 4);
    return start + metadataLength + bodyLength;
  }
}

/** Throws if a length in the metadata of an IPC file or stream exceeds `bytes`, and a RangeError if an offset does. */
export function assertValidArrowMetadata(bytes: Uint8Array): void {
  const checker = new MetadataChecker(bytes);
  if (decodeLatin1(bytes, 0, FILE_MAGIC.length) === FILE_MAGIC) checker.checkFile();
  else checker.checkStream();
}
