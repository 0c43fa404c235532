"""Calls the engine, and converts its progress to a bar, its notices to warnings and its errors to exceptions."""

import sys
import warnings
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from ._errors import BurrowsWarning, EngineError, InputError, LimitError, RoutineNotice, UsageError
from ._message import Response, encode_message
from ._process import get_engine

ERROR_CLASSES = {error_class.__name__: error_class for error_class in (InputError, LimitError, UsageError)}
PACKAGE_DIRECTORY = str(Path(__file__).parent)


class ProgressBar:
    """A bar for the current stage, on a terminal or in a notebook."""

    def __init__(self) -> None:
        self._bar: Any = None

    def update(self, progress: dict[str, Any]) -> None:
        if not ("ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())):
            return
        from tqdm.auto import tqdm

        if self._bar is None:
            self._bar = tqdm(total=1, leave=False, bar_format="{l_bar}{bar}| {elapsed}")
        self._bar.n = progress["done"] / max(progress["total"], 1)
        self._bar.set_description(progress["stage"])

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def emit_warning(text: str, category: type[Warning]) -> None:
    """Attribute the warning to the first caller outside this package."""
    frame, stack_level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(PACKAGE_DIRECTORY):
        frame, stack_level = frame.f_back, stack_level + 1
    warnings.warn(text, category, stacklevel=stack_level)


def check_response(response: Response) -> Response:
    """Emit the response's notices, and raise its error if it has one."""
    fields = response.fields
    for notice in fields.get("notices", []):
        emit_warning(notice["text"], RoutineNotice if notice["isRoutine"] else BurrowsWarning)
    if "error" in fields:
        raise ERROR_CLASSES.get(fields.get("type", ""), EngineError)(fields["error"], fields["code"], fields["option"])
    return response


def call_engine(route: str, fields: dict[str, Any]) -> Response:
    body = encode_message(fields)
    engine = get_engine()
    # Another thread may take the last route first.
    with suppress(IndexError):
        while True:
            engine.send_request("DELETE", engine.released_routes.pop())
    with closing(ProgressBar()) as progress_bar:
        response = engine.send_request("POST", route, body, progress_bar.update)
    return check_response(response)
