"""Where Anywheel keeps files of its own."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The folder for files that can be made again. It may not exist yet."""
    return Path(os.environ.get("ANYWHEEL_CACHE_DIR") or platformdirs.user_cache_dir("anywheel", False))


def config_folder() -> Path:
    """The folder for settings and other files that the user would miss. It may not exist yet."""
    return Path(os.environ.get("ANYWHEEL_CONFIG_DIR") or platformdirs.user_config_dir("anywheel", False))
