"""The user's language, and phrases in it."""

import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, get_args
from weakref import WeakSet

from anywheel_plumbing.children import run_child

Language = Literal["en", "es"]
LANGUAGES: tuple[str, ...] = get_args(Language)

_WINDOWS_SPANISH = 0x0A  # the primary language, in the low ten bits of a LANGID
_FOLLOWERS: "WeakSet[Phrases]" = WeakSet()  # those in the system's language


def use_language(language: str) -> None:
    """From now on it stands for the system's language, in this process and in those that it starts."""
    os.environ["ANYWHEEL_LANG"] = language
    for phrases in _FOLLOWERS:
        for cached in ("language", "texts"):
            vars(phrases).pop(cached, None)


def system_language() -> Language:
    """ANYWHEEL_LANG, else the system's language. English stands in for those with no translation."""
    for variable in ("ANYWHEEL_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        name = os.environ.get(variable, "").strip().lower()
        if name and name.partition(".")[0] not in ("c", "posix", "utf-8"):
            break
    else:
        name = _desktop_language()
    return "es" if name.startswith(("es", "spanish")) and not name.startswith("est") else "en"


@cache
def _desktop_language() -> str:
    name = ""
    if sys.platform == "win32":
        import ctypes

        if ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _WINDOWS_SPANISH:
            name = "es"
    elif sys.platform == "darwin":
        with suppress(OSError, subprocess.SubprocessError):
            listed = run_child(["defaults", "read", "-g", "AppleLanguages"], timeout_s=2).stdout
            name = listed.decode(errors="replace").lstrip('( \n"').lower()
    return name


class Phrases:
    """The phrases of one folder in one language, called as `say("section.key", **values)`.

    The folder holds en.toml and es.toml, and may hold more pairs named TOPIC.en.toml and TOPIC.es.toml.
    English stands in for a phrase that has no translation. Nothing is read until a phrase is needed.
    """

    def __init__(self, folder: Path, language: str | None) -> None:
        """None means the system's language."""
        self._folder, self._language = folder, language
        if language is None:
            _FOLLOWERS.add(self)

    def __call__(self, key: str, /, **values: object) -> str:
        return self.texts[key].format(**values)

    def __contains__(self, key: str) -> bool:
        return key in self.texts

    def get(self, key: str, default: str) -> str:
        return self(key) if key in self else default

    def in_language(self, language: str) -> "Phrases":
        return Phrases(self._folder, language)

    @cached_property
    def language(self) -> str:
        return system_language() if self._language is None else self._language

    @cached_property
    def texts(self) -> dict[str, str]:
        """Every phrase by its key, with its placeholders unfilled."""
        texts: dict[str, str] = {}
        for name in dict.fromkeys(("en", self.language)):
            for path in (self._folder / f"{name}.toml", *sorted(self._folder.glob(f"*.{name}.toml"))):
                texts.update(_flatten(tomllib.loads(path.read_text(encoding="utf-8"))))
        return texts


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
