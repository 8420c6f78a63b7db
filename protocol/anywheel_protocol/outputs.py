"""The files that a command's flags name: the check that none destroys another, and the saving of them."""

import io
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from errno import EDQUOT, ENOSPC, EPIPE
from itertools import combinations
from pathlib import Path
from typing import IO

from anywheel_plumbing.drafts import is_stream, open_draft
from anywheel_plumbing.folders import config_folder
from anywheel_plumbing.standard_output import (
    is_standard_output,
    open_standard_output,
    output_name,
    reserve_standard_output,
)
from anywheel_protocol.errors import UserError
from anywheel_protocol.keys import find_client_file
from anywheel_protocol.phrases import say
from anywheel_protocol.recording import SIGNATURE

Inputs = Mapping[str, Path | str | Sequence[Path | str] | None]
Outputs = Mapping[str, Path | None]

_SETTINGS_FILES = (
    *("hub.toml", "wheels.toml", "phone.json", "best-laps.json", "best-maze-*.json"),
    *("host_key.toml", "hub-key.toml", "client-key.toml", "hub-certificate.pem", "queue-[0-9]*.json"),
)


class CannotWrite(UserError):
    def __init__(self, path: Path, error: OSError) -> None:
        self.reason = error.strerror or str(error)
        if error.errno in (ENOSPC, EDQUOT):
            cure = say("output.make_room")
        elif error.errno == EPIPE:
            cure = say("output.reader_gone")
        else:
            cure = say("output.other_folder")
        super().__init__(say("output.unwritable", file=output_name(path), reason=self.reason, cure=cure))


def check_files(inputs: Inputs, outputs: Outputs) -> None:
    """Refuses an output that cannot be written, or is the same file as an input or another output.

    The keys are what the user calls the files, such as `--world`. The settings folder's files always count as
    inputs. Call this before anything is printed: if an output is `-`, it reserves standard output.
    """
    given = {flag: path for flag, path in outputs.items() if path is not None and not _is_device(path)}
    for path in given.values():
        _check_replaceable(path)
    # New outputs are made for a moment, since only the disk knows which names it takes for the same.
    with ExitStack() as made:
        written = {flag: made.enter_context(_tried(f"{flag} {path}", path)) for flag, path in given.items()}
        read = [*_existing_inputs(inputs)]
        for flag, output in written.items():
            if lost := next(filter(output.is_same, read), None):
                raise UserError(say("output.overwrites", output=output.words, lost=lost.words, flag=flag))
        for one, other in combinations(written.values(), 2):
            if one.is_same(other):
                raise UserError(say("output.shared", one=one.words, other=other.words))


@contextmanager
def open_output(path: Path, *, new: bool = False) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, and the old one stays until then. A `new` one replaces none."""
    with writing(path):
        if is_standard_output(path):
            with io.BufferedWriter(open_standard_output()) as stream:
                yield stream
        else:
            with open_draft(path, new=new) as file:
                _spare_recording(path)
                yield file


def save_output(path: Path, data: bytes, *, new: bool = False) -> None:
    with open_output(path, new=new) as file:
        file.write(data)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write into a message with its cure."""
    try:
        yield
    except FileExistsError:
        raise UserError(say("output.exists", path=path)) from None
    except OSError as error:
        raise CannotWrite(path, error) from None


class _File:
    """An existing file, or with None standard output. `words` name it in a message."""

    def __init__(self, words: str, path: Path | None) -> None:
        facts = path.stat() if path else os.fstat(reserve_standard_output())
        self.words = words
        self._number = facts.st_ino and (facts.st_dev, facts.st_ino)
        self._parts = Path(os.path.realpath(path)).parts if path else ()

    def is_same(self, other: "_File") -> bool:
        """Whether both are one file.

        Some sticks and network drives give a file no number, or one for each way of spelling its name.
        """
        if self._number and self._number == other._number:
            return True
        if [*map(str.casefold, self._parts)] != [*map(str.casefold, other._parts)]:
            return False
        for depth, (ours, theirs) in enumerate(zip(self._parts, other._parts, strict=True)):
            folder = Path(*self._parts[:depth])
            with suppress(OSError):
                if ours != theirs and {ours, theirs} <= {entry.name for entry in folder.iterdir()}:
                    return False  # the disk keeps both spellings
        return True


def _existing_inputs(inputs: Inputs) -> Iterator[_File]:
    kept = [path for pattern in _SETTINGS_FILES for path in config_folder().glob(pattern)]
    named = [(say("output.own_file", name=path.name), path) for path in (*kept, find_client_file()) if path]
    for flag, value in inputs.items():
        names = [value] if isinstance(value, Path | str) else value or ()
        named += [(f"{flag} {name}", Path(name)) for name in names]
    for words, path in named:
        with suppress(OSError, ValueError):  # whoever reads it says what is wrong
            yield _File(words, path)


@contextmanager
def _tried(words: str, path: Path) -> Iterator[_File]:
    """Yields an output as a `_File`. One that does not exist is made, and removed afterwards."""
    if is_standard_output(path):
        yield _File(words, None)
    elif path.exists():
        yield _File(words, path)
    else:
        with writing(path):
            path.open("ab").close()
        try:
            yield _File(words, path)
        finally:
            path.resolve().unlink(missing_ok=True)


def _check_replaceable(path: Path) -> None:
    """Checks that an existing output can be written. It skips pipes, as opening one disturbs its reader."""
    if not is_standard_output(path) and path.exists() and (path.is_dir() or not is_stream(path)):
        with writing(path):
            _spare_recording(path)
            path.open("ab").close()


def _is_device(path: Path) -> bool:
    """Such as /dev/null or a terminal, which holds nothing to lose."""
    with writing(path):
        return path.is_char_device()


def _spare_recording(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(SIGNATURE)) == SIGNATURE:
                raise UserError(say("output.is_recording", path=path))
