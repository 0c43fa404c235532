"""Indexes and models. Each keeps the bytes of its file, so it can be pickled, and outlives the engine."""

import os
import weakref
from pathlib import Path
from typing import Any, ClassVar

from ._calls import check_response
from ._process import EngineProcess, get_engine


class StoredFile:
    _collection: ClassVar[str]

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._upload: tuple[EngineProcess, str] | None = None

    def __repr__(self) -> str:
        return f"<burrows.{type(self).__name__} of {len(self._content):,} bytes>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._content,)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file, which the command and the other packages also read."""
        Path(path).expanduser().write_bytes(self._content)

    def _get_upload_id(self) -> str:
        """Return the id of the file in the running engine, to which it is sent once."""
        engine = get_engine()
        if self._upload is None or self._upload[0] is not engine:
            upload_id = check_response(engine.send_request("POST", self._collection, [self._content])).fields["id"]
            weakref.finalize(self, engine.released_routes.append, f"{self._collection}/{upload_id}")
            self._upload = engine, upload_id
        return self._upload[1]


class Index(StoredFile):
    """The counts of every feature of a corpus, from `tabulate` or `load_index`. Pass it as a corpus."""

    _collection = "corpora"


class Model(StoredFile):
    """A fitted classifier, from `train` or `load_model`. Pass it to `attribute` as the known texts."""

    _collection = "models"
