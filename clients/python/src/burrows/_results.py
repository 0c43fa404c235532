from __future__ import annotations

import html
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

import numpy as np
import pandas as pd

from ._arguments import convert_arguments
from ._calls import call_engine
from ._message import Response

if TYPE_CHECKING:
    from ._generated import FigureOptions

#: The column of a table that has the names of its rows.
INDEX_HEADING = "_text"


def build_frame(header: list[str], columns: list[Any]) -> pd.DataFrame:
    """An item of `columns` is a list, a vector, or a matrix that fills several columns."""
    index = None
    if header[0] == INDEX_HEADING:
        index, header, columns = pd.Index(columns[0], name=INDEX_HEADING), header[1:], columns[1:]
    if any(isinstance(cells, np.ndarray) and cells.ndim == 2 for cells in columns):
        frame = pd.concat([pd.DataFrame(widen_integers(cells), index) for cells in columns], axis=1)
    else:
        frame = pd.DataFrame(dict(enumerate(map(widen_integers, columns))), index)
    frame.columns = pd.Index(header)
    return frame


def widen_integers(cells: Any) -> Any:
    """Unsigned and 32-bit integers would overflow in ordinary arithmetic."""
    return cells.astype(np.int64) if isinstance(cells, np.ndarray) and cells.dtype.kind in "iu" else cells


class Result(pd.DataFrame):
    """The table of an analysis, with the columns of the command's CSV.

    The methods and properties below describe the run, whatever is done to the table. Operations that derive another
    table return a plain DataFrame.
    """

    _metadata: ClassVar[list[str]] = ["_analysis", "_response"]
    _analysis: str
    _response: Response

    @classmethod
    def _from_response(cls, analysis: str, response: Response) -> Result:
        table = cls(build_frame(**response.decode_field("table")))
        table._analysis, table._response = analysis, response
        return table

    @property
    def result(self) -> dict[str, Any]:
        """The whole result, with the keys of the command's JSON. Matrices are NumPy arrays."""
        return dict(self._response.decode_field("result"))

    @property
    def notices(self) -> list[str]:
        """What the command would write to standard error."""
        return [notice["text"] for notice in self._response.fields["notices"]]

    @property
    def figures(self) -> dict[str, str]:
        """The title of each figure, by the name that `figure` takes."""
        response = call_engine("list-figures", {"analysis": self._analysis, "response": self._response})
        return {figure["name"]: figure["title"] for figure in response.fields["figures"]}

    def figure(self, figure: str | None = None, /, **options: Unpack[FigureOptions]) -> Figure:
        """Draw one of `figures`, by default the first."""
        return Figure(self, {"figure": figure, **options})

    def report(self, **options: Unpack[FigureOptions]) -> Report:
        """Build the report: a summary, every figure and table, and the provenance."""
        return Report(self._render("html", options).decode())

    def summary(self) -> str:
        """Return what the command shows on a terminal."""
        return self._render("table", {}).decode()

    def save(self, path: str | os.PathLike[str], format: str | None = None, **options: Unpack[FigureOptions]) -> None:
        """Write the result as the command's -o does: in `format`, or else in the format of the path's extension."""
        self._save(path, format, options)

    def _save(self, path: str | os.PathLike[str], format: str | None, options: Mapping[str, Any]) -> None:
        file_path = Path(path).expanduser()
        file_path.write_bytes(self._render(format or file_path.suffix[1:].lower(), options))

    def _render(self, format: str, options: Mapping[str, Any]) -> bytes:
        fields = {"analysis": self._analysis, "response": self._response, "format": format}
        return bytes(call_engine("render", fields | convert_arguments(options)).decode_field("file"))


class Figure:
    """A figure of a result. A notebook shows it, and `svg` is its SVG document."""

    def __init__(self, result: Result, options: Mapping[str, Any]) -> None:
        self._result, self._options = result, options
        self.svg = result._render("svg", options).decode()

    def _repr_svg_(self) -> str:
        return self.svg

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the figure in the format of the path's extension, such as .svg or .png."""
        self._result._save(path, None, self._options)


class Report:
    """The report of a result. A notebook shows it, and `html` is its self-contained page."""

    def __init__(self, html: str) -> None:
        self.html = html

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles out of the notebook.
        return f'<iframe srcdoc="{html.escape(self.html)}" style="width: 100%; height: 80vh; border: 0"></iframe>'

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).expanduser().write_bytes(self.html.encode())
