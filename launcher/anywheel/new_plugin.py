"""Writes a new plug-in's package from one of the folders in `templates/`."""

import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from string import Template

from anywheel.phrases import say
from anywheel_plumbing.drafts import replace_file
from anywheel_plumbing.plugins import plugin_name
from anywheel_plumbing.text import printable
from anywheel_protocol import UserError

TEMPLATES = Path(__file__).with_name("templates")

_LONGEST_NAME = 32
_WINDOWS_DEVICES = r"con|prn|aux|nul|com[0-9]|lpt[0-9]"  # no folder can have these names there


def checked_name(typed: str, taken: Collection[str]) -> str:
    """The name as it will be spelt. It must do for a flag, a folder, a package and a module."""
    name = plugin_name(typed)
    is_plain = re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) and "." not in typed
    if not is_plain or len(name) > _LONGEST_NAME:
        raise UserError(say("new.bad_name", name=printable(typed, 60), longest=_LONGEST_NAME))
    if name in taken or re.fullmatch(_WINDOWS_DEVICES, name) or find_spec(placeholders(name)["module"]):
        raise UserError(say("new.taken", name=name))
    return name


def placeholders(name: str) -> dict[str, str]:
    python = quoted(sys.executable)
    if find_spec("pip"):
        install = f"{python} -m pip install -e ."
    elif sys.flags.isolated:  # the Windows zip, whose Python has no pip and looks only in its own folder
        version, packages = "{}.{}".format(*sys.version_info), quoted(str(Path(__file__).parents[1]))
        install = f"py -{version} -m pip install --upgrade --target {packages} ."
    else:
        install = f"uv pip install --python {python} -e ."
    return {
        "name": name,
        "package": f"anywheel-{name}",
        "module": "anywheel_" + name.replace("-", "_"),
        "Class": "".join(word.capitalize() for word in name.split("-")),
        "python": python,
        "install": install,
    }


def quoted(word: str) -> str:
    return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(word)


def write_package(kind: str, name: str, folder: Path) -> None:
    """Writes all of it or nothing, and only into a folder that it makes itself."""
    values, shown = placeholders(name), printable(str(folder))
    try:
        folder.mkdir(parents=True)
    except FileExistsError:
        raise UserError(say("new.exists", folder=shown)) from None
    except OSError as error:
        raise UserError(say("new.unwritable", folder=shown, reason=error.strerror)) from None
    try:
        for template in sorted((TEMPLATES / kind).rglob("*.in")):
            place = str(template.relative_to(TEMPLATES / kind).with_suffix(""))
            text = Template(template.read_text("utf-8")).substitute(values)
            replace_file(folder / place.replace("MODULE", values["module"]), text.encode())
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise UserError(say("new.unwritable", folder=shown, reason=error.strerror)) from None
        raise
