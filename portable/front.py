"""What a user sees on opening the folder: the starters, the read-me and the docs."""

import shutil
from pathlib import Path
from string import Template

_HERE = Path(__file__).parent

# Each starter's arguments, its arguments for a dropped file, and when its window waits for a key.
_ON_ERROR = 'if not "%RESULT%"=="0" pause'
STARTERS = {
    "Start Anywheel.cmd": ("", "drive --world", _ON_ERROR),
    "Open day.cmd": ("drive --heats", "drive --heats --world", _ON_ERROR),
    "Flash micro-bit.cmd": ("microbit flash", "microbit flash --drive", "pause"),
    "anywheel.cmd": ("", "", f'if "%~1"=="" {_ON_ERROR}'),
}


def write_text(path: Path, text: str) -> None:
    """As Notepad likes it."""
    path.write_text(text, "utf-8-sig", newline="\r\n")


def write_starters(folder: Path) -> None:
    template = Template((_HERE / "starter.cmd.in").read_text("ascii"))
    for name, (arguments, dropped, wait) in STARTERS.items():
        text = template.substitute(arguments=arguments, dropped=dropped, wait=wait)
        (folder / name).write_text(text, "ascii", newline="\r\n")


def write_documents(project: Path, folder: Path) -> None:
    write_text(folder / "READ ME.txt", (_HERE / "read-me.en.txt").read_text("utf-8"))
    write_text(folder / "LEEME.txt", (_HERE / "read-me.es.txt").read_text("utf-8"))
    write_text(folder / "LICENSE.txt", (project / "LICENSE").read_text("utf-8"))
    for name in ("docs", "examples"):
        shutil.copytree(project / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
