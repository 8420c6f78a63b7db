"""MakeCode's own compiler, which scripts/makecode_tools.sh installs. It is never let onto the network."""

import functools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.rigs.availability import require

ROOT = Path(__file__).parents[2]
LESSON_PROJECT = ROOT / "microbit" / "makecode"

# With no way to connect, a build that wanted MakeCode's cloud compiler fails here as it would offline.
_PXT = """
require("net").Socket.prototype.connect = () => { throw new Error("MakeCode tried to use the network") };
const [modules, ...words] = process.argv.slice(1);
require(modules + "/pxt-core/built/pxt.js").mainCli(modules + "/pxt-microbit", words);
"""


@functools.cache
def _modules():
    require(sys.platform != "win32" and shutil.which("node") is not None, "Node.js and a POSIX shell")
    path = subprocess.check_output(["sh", ROOT / "scripts" / "makecode_tools.sh", "--path"], text=True)
    modules = Path(path.strip(), "node_modules")
    require(modules.is_dir(), "MakeCode's compiler (scripts/makecode_tools.sh)")
    return modules


def target():
    """MakeCode's description of the micro:bit editor: its blocks, their wording and their colours."""
    return json.loads((_modules() / "pxt-microbit" / "built" / "target.json").read_text("utf-8"))


def build(project, folder):
    """Compiles a copy of that project in `folder`, and returns its hex, which is for V1 and V2 boards."""
    copy = shutil.copytree(project, folder / "project")
    for command in ("install", "build"):
        done = subprocess.run(
            ["node", "-e", _PXT, _modules(), command],
            cwd=copy,
            env={**os.environ, "HOME": str(folder)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
    return copy / "built" / "binary.hex"
