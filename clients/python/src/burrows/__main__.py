"""The `burrows` command, run by the package's Node."""

import os
import subprocess
import sys

from ._errors import EngineError
from ._process import build_node_command


def main() -> None:
    try:
        command = [*build_node_command("cli.cjs"), *sys.argv[1:]]
    except EngineError as error:
        sys.exit(f"burrows: {error}")
    # On Windows, `execv` returns to the shell before the new process has ended.
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
