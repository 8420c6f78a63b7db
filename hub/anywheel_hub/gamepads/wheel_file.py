"""The calibrated wheels, kept in wheels.toml."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from anywheel_hub.gamepads.layout import Layout
from anywheel_hub.phrases import say
from anywheel_plumbing.drafts import replace_file
from anywheel_plumbing.toml_files import load_toml
from anywheel_protocol import UserError


class Stored(Struct):
    version: Literal[1] = 1
    wheel: tuple[Layout, ...] = ()


class WheelFile:
    """The contents of wheels.toml.

    Saves from a thread of its own. A file that cannot be read is never written over.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / "wheels.toml"
        self._writer = ThreadPoolExecutor(1, "wheels")
        self._is_saving: Callable[[], bool] = bool
        self.error: str | None = None
        self.layouts: dict[str, Layout] = {}  # by the device that steers
        self._changes: dict[str, Layout | None] = {}
        try:
            self.layouts = self._read()
        except UserError as error:
            self.error = str(error)

    def change(self, key: str, layout: Layout | None) -> None:
        """Stores a wheel's layout, or forgets the wheel if the layout is None."""
        self._changes = self._changes | {key: layout}
        self.layouts = _changed(self.layouts, self._changes)
        write = self._writer.submit(self._write, self._changes)
        self._is_saving = lambda: not write.done()

    def describe(self) -> dict[str, Any]:
        return {"path": str(self._path), "saving": self._is_saving(), "error": self.error}

    def close(self) -> None:
        self._writer.shutdown()

    def _read(self) -> dict[str, Layout]:
        try:
            stored = load_toml(self._path, Stored) if self._path.exists() else Stored()
        except OSError as error:
            raise UserError(say("error.wheels_unreadable", path=self._path, reason=error.strerror)) from None
        return {layout.steering.device: layout for layout in stored.wheel}

    def _write(self, changes: dict[str, Layout | None]) -> None:
        import tomlkit  # most runs save nothing, and need not wait for it to load

        try:
            stored = Stored(wheel=tuple(_changed(self._read(), changes).values()))
            replace_file(self._path, tomlkit.dumps(msgspec.json.decode(msgspec.json.encode(stored))).encode())
        except OSError as error:
            self.error = say("error.wheels_unwritable", path=self._path, reason=error.strerror)
        except Exception as error:  # whatever it is, nobody must be told "saved"
            self.error = str(error)
        else:
            self.error = None


def _changed(layouts: dict[str, Layout], changes: dict[str, Layout | None]) -> dict[str, Layout]:
    return {key: layout for key, layout in (layouts | changes).items() if layout is not None}
