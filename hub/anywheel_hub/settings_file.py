"""Writes changed settings into the user's file, and keeps all else that is in it."""

import threading
from collections.abc import Mapping, MutableMapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anywheel_hub.phrases import say
from anywheel_hub.settings import Settings
from anywheel_plumbing.drafts import replace_file
from anywheel_plumbing.toml_files import parse_toml, read_text
from anywheel_plumbing.typed_values import plain_word
from anywheel_protocol import UserError

Changes = dict[str, Any]  # values by key, within their sections

_GATHER_S = 0.25  # a slider that is dragged makes many changes


@dataclass(frozen=True)
class Whole:
    """A table that takes the place of the one in the file, where others are merged. None removes it."""

    table: Mapping[str, Any] | None


class SettingsFile:
    """Saves changed settings from a thread of its own, so that a slow disk delays nobody's steering."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._writer = ThreadPoolExecutor(1, "settings")
        self._closing = threading.Event()
        self._lock = threading.Lock()
        self._unsaved: Changes = {}
        self._is_due = False
        self._writes_to_finish = 0
        self._error: str | None = None
        self._failures = 0

    def save(self, section: str, values: Mapping[str, Any]) -> None:
        """Saves these values in the background, along with any that an earlier write failed to save."""
        with self._lock:
            self._unsaved = self._unsaved | {section: {**self._unsaved.get(section, {}), **values}}
            if not self._is_due:
                self._is_due = True
                self._writes_to_finish += 1
                self._writer.submit(self._write)

    def describe(self) -> dict[str, Any]:
        with self._lock:
            saving = self._writes_to_finish > 0
            return {
                "path": str(self._path),
                "saving": saving,
                "error": self._error,
                "failures": self._failures,
            }

    def close(self) -> None:
        self._closing.set()
        self._writer.shutdown()

    def _write(self) -> None:
        self._closing.wait(_GATHER_S)
        with self._lock:
            changes, self._is_due = self._unsaved, False
        error = None
        try:
            write_changes(self._path, changes)
        except Exception as fault:  # whatever it is, the host must not be told "saved"
            error = str(fault)
        with self._lock:
            self._error = error
            self._failures += error is not None
            self._writes_to_finish -= 1
            if error is None and self._unsaved is changes:
                self._unsaved = {}


def write_changes(path: Path, changes: Changes) -> None:
    """Writes the changes into the file, which is read again first in case its owner has edited it."""
    import tomlkit  # most runs save nothing, and need not wait for it to load

    try:
        exists = path.exists()
        text = read_text(path) if exists else "version = 1\n"
        parse_toml(text, Settings, path)
        document = tomlkit.parse(text)
        _merge(document, changes)
        text = tomlkit.dumps(document)
        parse_toml(text, Settings, path)
        newline = "\r\n" if exists and b"\r" in path.read_bytes() else "\n"
        replace_file(path, text.replace("\n", newline).encode())
    except OSError as error:
        raise UserError(say("error.settings_unwritable", path=path, reason=error.strerror)) from None


def _merge(table: MutableMapping[str, Any], changes: Mapping[str, Any]) -> None:
    import tomlkit

    for key, value in changes.items():
        spelt = next((typed for typed in table if plain_word(typed) == plain_word(key)), key)
        if isinstance(value, Whole):
            _replace(table, key, value.table)
        elif isinstance(value, dict) and (
            spelt in table or any(isinstance(v, Whole) for v in value.values())
        ):
            _merge(table.setdefault(spelt, tomlkit.table(is_super_table=True)), value)
        else:
            table[spelt] = value


def _replace(parent: MutableMapping[str, Any], key: str, values: Mapping[str, Any] | None) -> None:
    """Each table within it is written on one line."""
    import tomlkit

    if values is None:
        parent.pop(key, None)
        return
    table = tomlkit.inline_table() if isinstance(parent, tomlkit.items.InlineTable) else tomlkit.table()
    for name, value in values.items():
        table[name] = tomlkit.inline_table() if isinstance(value, dict) else value
        if isinstance(value, dict):
            table[name].update(value)
    parent[key] = table
