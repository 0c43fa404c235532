"""Converts Python's values to the forms that the engine reads. The engine validates them."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from numbers import Number
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from ._stored import Index, StoredFile

if TYPE_CHECKING:
    import polars as pl


class SparseMatrix(Protocol):
    """A sparse matrix or array of SciPy."""

    def tocsr(self) -> Any: ...


FilePath: TypeAlias = str | os.PathLike[str]
Frame: TypeAlias = "pd.DataFrame | pl.DataFrame"
Matrix: TypeAlias = "np.ndarray | SparseMatrix | Frame | Iterable[Iterable[float]]"
Corpus: TypeAlias = "FilePath | Index | Matrix | Mapping[str, Any] | Iterable[Any]"
Examples: TypeAlias = "FilePath | Frame | np.ndarray | Iterable[Any]"

#: One line that ends in a file extension, such as ".txt" or ".conllu".
FILE_NAME_PATTERN = re.compile(r".{1,4000}\.[a-z]{2,7}")


def is_polars(value: object, class_name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get("polars"), class_name, ()))


def is_frame(value: object) -> bool:
    return isinstance(value, pd.DataFrame) or is_polars(value, "DataFrame")


def has_labels(index: pd.Index) -> bool:
    return not isinstance(index, pd.RangeIndex) or index.name is not None


def is_existing_path(value: object) -> bool:
    """A string that names an existing file or directory is a path, so that a list from `glob` is not read as texts."""
    if isinstance(value, str):
        return len(value) < 4096 and os.path.exists(value)  # noqa: PTH110, since Path raises for a long name.
    return isinstance(value, os.PathLike)


def is_file_path(value: object) -> bool:
    """Return whether `value` names a file, even a missing one, which must raise an error instead of being a text."""
    if not isinstance(value, str):
        return isinstance(value, os.PathLike)
    if not FILE_NAME_PATTERN.fullmatch(value):
        return False
    if " " in value:
        return is_existing_path(value) or is_existing_path(os.path.dirname(value))  # noqa: PTH120, since Path gives ".".
    return "://" not in value


def convert_path(path: FilePath) -> str:
    # Path would remove the "./" of a path, which appears in results as it was passed.
    return os.path.expanduser(path)  # noqa: PTH111


def convert_cell(cell: Any) -> Any:
    """Return a JSON value, with None for a missing one and text for any type that JSON lacks."""
    if isinstance(cell, np.generic) and cell.dtype.kind in "biufU":
        cell = cell.item()
    if isinstance(cell, list | tuple | np.ndarray):
        return [convert_cell(item) for item in cell]
    if pd.isna(cell):
        return None
    return cell if isinstance(cell, str | int | float) else str(cell)


def list_columns(frame: Any) -> list[tuple[str, np.ndarray]]:
    """Return the headings and cells of a frame. An index comes first, as text, and an unnamed one has no heading."""
    if not isinstance(frame, pd.DataFrame):
        return [(column.name, column.to_numpy()) for column in frame.get_columns()]
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    columns = [(str(level.name or ""), level.astype(str).to_numpy(object)) for level in levels if has_labels(level)]
    for heading, column in frame.items():
        # Categories may be numbers, but are not frequencies.
        is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
        columns.append((str(heading), (column.astype("string") if is_categorical else column).to_numpy()))
    return columns


def convert_frame(frame: Any) -> dict[str, Any]:
    columns = list_columns(frame)
    return {
        "header": [heading for heading, _ in columns],
        "columns": [cells if cells.dtype.kind in "iuf" else convert_cell(cells) for _, cells in columns],
    }


def convert_matrix(matrix: Any) -> Any:
    if not hasattr(matrix, "tocsr"):
        array = np.asarray(matrix)
        if array.ndim != 2:
            raise TypeError(f"A matrix must have a row per text and a column per feature, but has shape {array.shape}.")
        return array
    rows = matrix.tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return {"shape": rows.shape, "data": rows.data, "indices": rows.indices, "indptr": rows.indptr}


def convert_text(name: str, text: Any) -> dict[str, Any]:
    """`text` is a string, a file's bytes or path, or a list of tokens."""
    if isinstance(text, str):
        return {"name": name, "text": text.encode(errors="replace"), "isDecoded": True}
    if isinstance(text, os.PathLike):
        path = Path(text).expanduser()
        return {"name": name.removesuffix(path.suffix) + path.suffix, "text": path.read_bytes()}
    if isinstance(text, bytes):
        return {"name": name, "text": text}
    if isinstance(text, Iterable):
        return {"name": name, "tokens": list(text)}
    raise TypeError(f"Text {name} must be a string, bytes, a path or a list of tokens, but is {text!r}.")


def convert_record(default_name: str, record: Mapping[str, Any]) -> dict[str, Any]:
    labels = {key: value for key, value in record.items() if key not in ("name", "text", "tokens")}
    return labels | convert_text(str(record.get("name", default_name)), record.get("text", record.get("tokens")))


def convert_list(items: list[Any]) -> Any:
    """Convert a list of paths, texts, records, rows of numbers, or corpora."""
    if all(is_existing_path(item) or is_file_path(item) for item in items):
        return [convert_path(item) for item in items]
    first_item = items[0]
    if isinstance(first_item, Mapping) and not {"text", "tokens"}.isdisjoint(first_item):
        return [convert_record(str(number), item) for number, item in enumerate(items, 1)]
    first_cell = next(iter(first_item), "") if isinstance(first_item, list | tuple | np.ndarray) else None
    if isinstance(first_cell, Number):
        return {"matrix": convert_matrix(items)}
    if isinstance(first_item, str | bytes) or isinstance(first_cell, str):
        return [convert_text(str(number), item) for number, item in enumerate(items, 1)]
    return [convert_corpus(item) for item in items]


def convert_corpus(corpus: Any) -> Any:
    if isinstance(corpus, str | os.PathLike):
        return convert_path(corpus)
    if isinstance(corpus, StoredFile):
        return {"upload": corpus._get_upload_id()}
    if is_frame(corpus):
        return {"frame": convert_frame(corpus)}
    if hasattr(corpus, "tocsr") or (isinstance(corpus, np.ndarray) and corpus.dtype.kind in "biuf"):
        return {"matrix": convert_matrix(corpus)}
    if isinstance(corpus, Mapping) and {"texts", "features", "counts"} <= corpus.keys():
        return dict(corpus)
    if isinstance(corpus, Mapping) or (isinstance(corpus, pd.Series) and has_labels(corpus.index)):
        return [convert_text(str(name), text) for name, text in corpus.items()]
    if isinstance(corpus, Iterable) and not isinstance(corpus, bytes):
        return convert_list(list(corpus))
    raise TypeError(f"A corpus must be a path, texts, a frame, a matrix or an index, but is {type(corpus).__name__}.")


def convert_examples(examples: Any) -> Any:
    """Convert a path, a tuple of rows and labels, or rows alone. The last column of a frame is the label."""
    if isinstance(examples, str | os.PathLike):
        return convert_path(examples)
    if is_frame(examples):
        columns = [cells for _, cells in list_columns(examples)][-len(examples.columns) :]
        examples = zip(*columns[:-1], strict=True), columns[-1]
    rows, labels = examples if isinstance(examples, tuple) else (examples, None)
    rows = rows.toarray() if hasattr(rows, "tocsr") else rows.to_numpy() if is_frame(rows) else rows
    is_numeric = isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf"
    fields = {"rows": convert_matrix(rows) if is_numeric else convert_cell(list(rows))}
    if labels is not None:
        fields["labels"] = [None if label is None else str(label) for label in convert_cell(list(labels))]
    return fields


def convert_option(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return convert_path(value)
    if is_frame(value):
        columns = list_columns(value)
        rows = zip(*(convert_cell(cells) for _, cells in columns), strict=True)
        return [{heading or "file": cell for (heading, _), cell in zip(columns, row, strict=True)} for row in rows]
    if isinstance(value, set | frozenset):
        return sorted(value)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping) else value


CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "corpus": convert_corpus,
    "examples": convert_examples,
    "matrix": convert_matrix,
    "path": convert_path,
}


def convert_arguments(arguments: Mapping[str, Any], **kinds: str) -> dict[str, Any]:
    """Return the fields of a request. `kinds` has a key of CONVERTERS for each argument that is not a plain option."""
    fields = {}
    for name, value in arguments.items():
        try:
            if value is not None:
                fields[name] = CONVERTERS.get(kinds.get(name, ""), convert_option)(value)
        except TypeError as error:
            raise TypeError(f"`{name}`: {error}") from None
    return fields
