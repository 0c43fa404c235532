"""The engine process. Each Python process starts its own on first use, and it exits with that process."""

import atexit
import io
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from ._errors import EngineError
from ._message import Chunk, Response

MIN_NODE_VERSION = 26
#: With the default size, a large request waits for the engine more often.
SEND_BUFFER_BYTES = 2**22
ENGINE_DIRECTORY = Path(__file__).parent / "_engine"


def find_node() -> str:
    """Return the path of the wheel's Node, or else of a recent Node on the PATH."""
    if bundled_node := shutil.which(ENGINE_DIRECTORY / ("node.exe" if sys.platform == "win32" else "node")):
        return str(bundled_node)
    node = shutil.which("node")
    version = node and subprocess.run([node, "--version"], capture_output=True, text=True, check=False).stdout.strip()
    if node and version and int(version.lstrip("v").split(".")[0]) >= MIN_NODE_VERSION:
        return node
    raise EngineError(
        f"This build of burrows needs Node {MIN_NODE_VERSION} or later on the PATH, which has {version or 'none'}. "
        "Install it from https://nodejs.org, or install the wheel for your platform, which contains Node."
    )


def build_node_command(script_name: str) -> list[str]:
    return [find_node(), str(ENGINE_DIRECTORY / "dist" / script_name)]


class EngineProcess:
    def __init__(self) -> None:
        command = [*build_node_command("private-server.cjs"), "python"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        assert self.process.stdout
        with self.process.stdout:
            self.address = os.fsdecode(self.process.stdout.readline().rstrip())
        if not self.address:
            self.close_pipe()
            raise EngineError(f"The engine exited with status {self.process.wait()} as it started: see standard error.")
        #: The routes of the uploads that are no longer used. A finalizer adds to them, since it must not block.
        self.released_routes: list[str] = []

    def close_pipe(self) -> None:
        """The engine exits once every process has closed its standard input."""
        assert self.process.stdin
        self.process.stdin.close()

    def stop(self) -> None:
        self.close_pipe()
        self.process.kill()
        self.process.wait()
        if sys.platform != "win32":
            shutil.rmtree(Path(self.address).parent, ignore_errors=True)

    def _connect(self) -> io.BufferedIOBase:
        if sys.platform == "win32":
            pipe = io.FileIO(self.address, "r+")
            return io.BufferedRWPair(pipe, pipe)
        # The socket stays open until the stream is closed too.
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(None)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
            connection.connect(self.address)
            return connection.makefile("rwb")

    def send_request(
        self,
        method: str,
        route: str,
        body: Sequence[Chunk] = (),
        on_progress: Callable[[dict[str, Any]], None] = lambda _: None,
    ) -> Response:
        """Return the last message of the response. Any exception, such as KeyboardInterrupt, cancels the job."""
        # HTTP/1.0 has no chunked encoding, so the messages follow the header unchanged. Errors are messages too.
        header = f"{method} /v1/{route} HTTP/1.0\r\nHost: localhost\r\nContent-Length: {sum(map(len, body))}\r\n"
        with suppress(FileNotFoundError):
            header += f"Burrows-Directory: {quote(os.fsencode(Path.cwd()))}\r\n"
        try:
            with self._connect() as stream:
                stream.writelines([header.encode(), b"Content-Type: application/octet-stream\r\n\r\n", *body])
                stream.flush()
                while read_line(stream) != b"\r\n":
                    pass
                while "progress" in (fields := json.loads(line := read_line(stream))):
                    on_progress(fields["progress"])
                array_bytes = np.empty(fields.get("byteLength", 0), np.uint8)
                if stream.readinto(array_bytes.data) < len(array_bytes):
                    raise ConnectionResetError
                return Response(line, array_bytes, fields)
        except (ConnectionError, FileNotFoundError) as error:
            self.stop()
            raise EngineError(
                f"The engine exited with status {self.process.returncode} during the call, perhaps for lack of memory. "
                "The next call starts another."
            ) from error


def read_line(stream: io.BufferedIOBase) -> bytes:
    line = stream.readline()
    if not line.endswith(b"\n"):
        raise ConnectionResetError
    return line


_engine: EngineProcess | None = None
_engine_lock = threading.Lock()


def get_engine() -> EngineProcess:
    """Return the engine of this process, and start it if it is not running."""
    global _engine
    with _engine_lock:
        if _engine and _engine.process.poll() is not None:
            stop_engine()
        _engine = _engine or EngineProcess()
        return _engine


@atexit.register
def stop_engine() -> None:
    global _engine
    if _engine:
        _engine.stop()
    _engine = None


def detach_from_parent_engine() -> None:
    """A forked process must neither use its parent's engine nor keep it alive."""
    global _engine, _engine_lock
    if _engine:
        _engine.close_pipe()
        # This finds that the engine is not a child of this process, so that Popen does not warn that it still runs.
        _engine.process.poll()
    _engine, _engine_lock = None, threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=detach_from_parent_engine)
