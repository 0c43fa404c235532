"""Tags a wheel that contains Node with the platform of that executable."""

import os
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PlatformTagHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if platform_tag := os.environ.get("BURROWS_WHEEL_PLATFORM"):
            build_data.update(tag=f"py3-none-{platform_tag}", pure_python=False)
