"""Messages to and from the engine: a line of JSON, and then the bytes of the arrays that it refers to."""

import json
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

ALIGNMENT_BYTES = 8

Chunk = bytes | memoryview


@dataclass(frozen=True)
class Response:
    line: bytes
    array_bytes: np.ndarray
    #: The parsed line, in which arrays are still references.
    fields: dict[str, Any]

    def decode_field(self, key: str) -> Any:
        """Return a copy of a field, whose arrays are read-only views of `array_bytes`."""
        return self._resolve_arrays(self.fields[key])

    def _resolve_arrays(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._resolve_arrays(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "$array" not in value or not isinstance(value.get("shape"), list):
            return {key: self._resolve_arrays(item) for key, item in value.items()}
        dtype = np.dtype(value["$array"]).newbyteorder("<")
        array = np.frombuffer(self.array_bytes, dtype, math.prod(value["shape"]), value["offset"])
        array.flags.writeable = False
        return array.reshape(value["shape"])


def convert_numbers(array: np.ndarray) -> np.ndarray:
    """Return the values in a type that the engine has. Counts remain integers."""
    if array.dtype.kind not in "biuf":
        raise TypeError(f"An array must contain numbers, but has the dtype {array.dtype}.")
    if array.dtype.name in ("uint8", "uint16", "int32", "uint32", "float32"):
        dtype = array.dtype
    else:
        has_counts = array.dtype.kind != "f" and array.size > 0 and array.min() >= 0 and array.max() < 2**32
        dtype = np.dtype(np.uint32 if has_counts else np.float64)
    return np.ascontiguousarray(array, dtype.newbyteorder("<"))


def encode_message(fields: dict[str, Any]) -> list[Chunk]:
    """Return the chunks of a message. NumPy arrays, bytes and responses among the fields are sent as binary."""
    chunks: list[Chunk] = []
    byte_count = 0

    def append_chunks(new_chunks: list[Chunk], type_name: str = "uint8", shape: tuple[int, ...] | None = None) -> Any:
        nonlocal byte_count
        offset, length = byte_count, sum(map(len, new_chunks))
        chunks.extend([*new_chunks, bytes(-length % ALIGNMENT_BYTES)])
        byte_count += length + len(chunks[-1])
        return {"$array": type_name, "offset": offset, "shape": shape or [length]}

    def encode_value(value: object) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, bytes):
            return append_chunks([value])
        if isinstance(value, Response):
            return append_chunks([value.line, value.array_bytes.data])
        if isinstance(value, np.ndarray):
            if value.ndim not in (1, 2):
                raise TypeError(f"An array must have 1 or 2 dimensions, but has {value.ndim}.")
            array = convert_numbers(value)
            return append_chunks([array.reshape(-1).view(np.uint8).data], array.dtype.name, array.shape)
        raise TypeError(f"burrows does not accept a value of type {type(value).__name__}.")

    line = json.dumps(fields, default=encode_value, allow_nan=False).encode()
    # With this padding the engine need not copy the arrays to align them.
    return [line, b" " * (-(len(line) + 1) % ALIGNMENT_BYTES) + b"\n", *chunks]
