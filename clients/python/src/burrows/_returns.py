"""What the generated functions call: one function for each type of return value."""

from typing import Any

import numpy as np

from ._calls import call_engine
from ._results import Result
from ._stored import Index, Model


def request_table(route: str, fields: dict[str, Any]) -> Result:
    return Result._from_response(route, call_engine(route, fields))


def request_index(route: str, fields: dict[str, Any]) -> Index:
    return Index(bytes(call_engine(route, fields).decode_field("file")))


def request_model(route: str, fields: dict[str, Any]) -> Model:
    return Model(bytes(call_engine(route, fields).decode_field("file")))


def request_matrix(route: str, fields: dict[str, Any]) -> np.ndarray:
    matrix: np.ndarray = call_engine(route, fields).decode_field("matrix")
    # Nothing else refers to the bytes of this response.
    matrix.flags.writeable = True
    return matrix
