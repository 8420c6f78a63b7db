"""Builds a hex for the hub. A process of its own keeps the work off the hub's interpreter and memory."""

import subprocess
import sys
import tempfile
from pathlib import Path

from anywheel_microbit.roles import DEFAULT_GROUP, HIGHEST_GROUP, Role
from anywheel_protocol import UserError

_PATIENCE_S = 100.0


def build_in_process(role: str, group: int | None) -> bytes:
    group = DEFAULT_GROUP if group is None else group
    if role not in tuple(Role) or not 0 <= group <= HIGHEST_GROUP:
        raise UserError(f"The role must be one of {', '.join(Role)}, and the group 0 to {HIGHEST_GROUP}.")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "anywheel.hex")
        arguments = ["microbit", "hex", str(file), "--role", role, "--group", str(group)]
        subprocess.run(
            [sys.executable, "-m", "anywheel", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_S,
            check=True,
        )
        return file.read_bytes()
