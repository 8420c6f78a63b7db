"""The files that a command's flags name: the check that none destroys another, and the saving of them."""

import io
import os
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from errno import EDQUOT, ENOSPC, EPIPE
from pathlib import Path
from typing import IO

from anywheel_protocol.drafts import is_stream, open_draft
from anywheel_protocol.errors import UserError
from anywheel_protocol.folders import config_folder
from anywheel_protocol.keys import find_client_file
from anywheel_protocol.recording import SIGNATURE
from anywheel_protocol.standard_output import (
    is_standard_output,
    open_standard_output,
    output_name,
    reserve_standard_output,
)

Inputs = Mapping[str, Path | str | Sequence[Path | str] | None]
Outputs = Mapping[str, Path | None]

_SETTINGS_FILES = (
    *("hub.toml", "wheels.toml", "phone.json", "best-laps.json", "best-maze-*.json"),
    *("host_key.toml", "hub-key.toml", "client-key.toml", "hub-certificate.pem"),
)


class CannotWrite(UserError):
    def __init__(self, path: Path, error: OSError) -> None:
        self.reason = error.strerror or str(error)
        if error.errno in (ENOSPC, EDQUOT):
            cure = "Make room on that disk, or choose another."
        elif error.errno == EPIPE:
            cure = "The program that read it has ended."
        else:
            cure = "Choose an existing folder that you may write in, and close any program that has it open."
        super().__init__(f"Cannot write {output_name(path)}: {self.reason}. {cure}")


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
        identities = {flag: made.enter_context(_tried(path)) for flag, path in given.items()}
        taken = {_identity(path): words for words, path in _each_input(inputs) if os.path.exists(path)}  # noqa: PTH110
    written: dict[Hashable, str] = {}
    for flag, identity in identities.items():
        words = f"{flag} {given[flag]}"
        if identity in taken:
            raise UserError(f"{words} would overwrite {taken[identity]}. Give {flag} another name.")
        if identity in written:
            raise UserError(
                f"{written[identity]} and {words} name one file for two outputs. Give each a file of its own."
            )
        written[identity] = words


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
        raise UserError(f"{path} already exists, and is never overwritten. Choose another name.") from None
    except OSError as error:
        raise CannotWrite(path, error) from None


def _each_input(inputs: Inputs) -> Iterator[tuple[str, Path]]:
    kept = [path for pattern in _SETTINGS_FILES for path in config_folder().glob(pattern)]
    for path in filter(None, [*kept, find_client_file()]):
        yield f"Anywheel's own {path.name}", path
    for flag, value in inputs.items():
        for name in [value] if isinstance(value, Path | str) else value or ():
            yield f"{flag} {name}", Path(name)


@contextmanager
def _tried(path: Path) -> Iterator[Hashable]:
    """Opens an output without changing it, and gives its identity. If that made the file, it is removed."""
    if is_standard_output(path):
        yield _identity(reserve_standard_output())
    elif path.exists():
        yield _identity(path)
    else:
        with writing(path):
            path.open("ab").close()
        try:
            yield _identity(path)
        finally:
            path.resolve().unlink(missing_ok=True)


def _check_replaceable(path: Path) -> None:
    """Opening a pipe would wait for its reader, and closing it would send that reader away."""
    if not is_standard_output(path) and path.exists() and (path.is_dir() or not is_stream(path)):
        with writing(path):
            _spare_recording(path)
            path.open("ab").close()


def _identity(file: Path | int) -> Hashable:
    """Equal for all the names of one file. On a network drive that numbers no files, the path must do."""
    facts = os.stat(file)  # noqa: PTH116
    if facts.st_ino:
        return facts.st_dev, facts.st_ino
    return file if isinstance(file, int) else os.path.normcase(file.resolve())


def _is_device(path: Path) -> bool:
    """Such as /dev/null or a terminal, which holds nothing to lose."""
    with writing(path):
        return path.is_char_device()


def _spare_recording(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(SIGNATURE)) == SIGNATURE:
                raise UserError(f"{path} is a recording, and is never overwritten. Choose another name.")
