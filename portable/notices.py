"""The licences of everything in the zip that others wrote, from the packages' own files."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

from portable.runtime import LEFT_OUT

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_NOT_TEXT = {".py", ".pyc", ".rtf", ".docx"}
_HEADING = """Third-party notices

Anywheel's own licence is in LICENSE.txt. The parts below are others' work, under their own licences.
Some code of mypy and MinGW is inside the compiled physics. Each other part is a separate file or folder
in runtime, and may be replaced. The source of each is published under its name and version, by
conda-forge for Python, its libraries and MinGW, and on PyPI for the rest.
"""


@dataclass(frozen=True)
class Part:
    name: str
    version: str
    licence: str
    files: list[Path]


def conda_parts(prefix: Path) -> Iterator[Part]:
    for path in (prefix / "conda-meta").glob("*.json"):
        record = json.loads(path.read_text("utf-8"))
        if record["name"] not in LEFT_OUT:
            files = _texts(Path(record["extracted_package_dir"], "info", "licenses").rglob("*"))
            yield Part(record["name"], record["version"], record["license"], files)


def wheel_parts(folder: Path) -> Iterator[Part]:
    for wheel in distributions(path=[str(folder)]):
        if wheel.name != "anywheel":
            files = _texts(folder / file for file in wheel.files or () if _LICENCE_FILE.search(str(file)))
            yield Part(wheel.name, wheel.version, _licence_name(wheel), files)


def as_text(parts: Iterable[Part]) -> str:
    ordered = sorted(parts, key=lambda part: part.name.lower())
    if unknown := [part.name for part in ordered if not part.licence and not part.files]:
        raise SystemExit(f"No licence was found for {', '.join(unknown)}, so it cannot go into the zip.")
    titles = [f"{part.name} {part.version}: {part.licence or 'see its text'}" for part in ordered]
    lines = [_HEADING, *titles]
    for title, part in zip(titles, ordered, strict=True):
        lines += ["", "=" * 100, title, "=" * 100]
        for file in part.files:
            lines += ["", f"--- {file.name} ---", "", file.read_text("utf-8-sig", "replace").strip()]
        if not part.files:
            lines += ["", "This package names its licence, and carries no copy of it."]
    return "\n".join(lines) + "\n"


def _texts(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if path.is_file() and path.suffix.lower() not in _NOT_TEXT)


def _licence_name(wheel: Distribution) -> str:
    fields = wheel.metadata
    named: str = (fields.get_all("License-Expression") or fields.get_all("License") or [""])[0]
    if named and "\n" not in named and named != "UNKNOWN":  # some put the whole text in this field
        return named
    classifiers = fields.get_all("Classifier") or ()
    return ", ".join(line.rpartition(":: ")[2] for line in classifiers if line.startswith("License"))
