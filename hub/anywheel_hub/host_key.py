"""The secret in the dashboard's link. It is kept, so that an open page outlasts a restart of the hub."""

import contextlib
import re
import secrets
from pathlib import Path
from typing import Literal

from msgspec import Struct

from anywheel_plumbing.drafts import replace_file
from anywheel_plumbing.toml_files import load_toml
from anywheel_protocol import UserError


class _Kept(Struct):
    version: Literal[1]
    key: str


def host_key(folder: Path) -> str:
    """Loads or makes the key, of 128 random bits. If it cannot be saved, each run has its own."""
    path = folder / "host_key.toml"
    with contextlib.suppress(UserError):
        key = load_toml(path, _Kept).key
        if re.fullmatch(r"[0-9a-f]{32}", key):
            return key
    key = secrets.token_hex(16)
    text = f"# For a new link, delete this and restart the hub.\nversion = 1\nkey = {key!r}\n"
    with contextlib.suppress(OSError):
        replace_file(path, text.encode(), private=True)
    return key


def dashboard_link(bound: str, port: int, key: str) -> str:
    """The dashboard's address. The key follows the #, a part that browsers send to no server."""
    return f"http://{'127.0.0.1' if bound == '0.0.0.0' else bound}:{port}/dashboard#key={key}"
