"""The user's language, and phrases in it."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any, Literal

Language = Literal["en", "es"]

_WINDOWS_SPANISH = 0x0A  # the primary language, in the low ten bits of a LANGID


def system_language() -> Language:
    """ANYWHEEL_LANG, else the system's language. English stands in for those with no translation."""
    for variable in ("ANYWHEEL_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        name = os.environ.get(variable, "").strip().lower()
        if name and name.partition(".")[0] not in ("c", "posix", "utf-8"):
            break
    else:
        name = _desktop_language()
    return "es" if name.startswith(("es", "spanish")) and not name.startswith("est") else "en"


def _desktop_language() -> str:
    name = ""
    if sys.platform == "win32":
        import ctypes

        if ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _WINDOWS_SPANISH:
            name = "es"
    elif sys.platform == "darwin":
        try:
            command = ["defaults", "read", "-g", "AppleLanguages"]
            listed = subprocess.run(command, capture_output=True, text=True, timeout=2).stdout
            name = listed.lstrip('( \n"').lower()
        except (OSError, subprocess.TimeoutExpired):
            pass
    return name


class Phrases:
    """The phrases in a folder's [TOPIC.]en.toml and es.toml, called as `phrases("section.key", **values)`."""

    def __init__(self, folder: Path, language: str) -> None:
        self.language = language
        self._texts: dict[str, str] = {}
        for name in dict.fromkeys(("en", language)):
            for path in (folder / f"{name}.toml", *sorted(folder.glob(f"*.{name}.toml"))):
                self._add(tomllib.loads(path.read_text(encoding="utf-8")), "")

    def __call__(self, key: str, /, **values: object) -> str:
        return self._texts[key].format(**values)

    def __contains__(self, key: str) -> bool:
        return key in self._texts

    def _add(self, table: dict[str, Any], prefix: str) -> None:
        for key, value in table.items():
            if isinstance(value, dict):
                self._add(value, f"{prefix}{key}.")
            else:
                self._texts[prefix + key] = value
