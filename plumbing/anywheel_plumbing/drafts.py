"""Replaces a file so that its readers find the old one or the new one, and never a part.

The new content goes into a draft, `NAME.NUMBER.part`, which then takes the file's place. A draft that a kill
leaves behind is removed by the next writer of that file.
"""

import errno
import glob
import os
import random
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_NAME_LENGTH = 56  # so that a draft's name fits 255 bytes, whatever its letters


@contextmanager
def open_draft(
    path: Path, *, private: bool = False, new: bool = False, precious: bool = True
) -> Iterator[IO[bytes]]:
    """A file to write. It takes the place of `path` if all goes well, and is removed if not.

    A link is followed, and a pipe or a device is written as it is. Only its owner may read a `private` file.
    A `new` one replaces nothing, and raises FileExistsError instead. Unless it is `precious`, nothing waits
    for the disk, so a power cut may damage it.
    """
    if new:
        _refuse_existing(path)
    if is_stream(path):
        with path.open("wb") as stream:
            yield stream
        return
    path = Path(os.path.realpath(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    name = path.name[:_NAME_LENGTH]
    remove_abandoned_drafts(path.parent, name)
    draft = path.with_name(f"{name}.{random.SystemRandom().randrange(10**9)}.part")
    try:
        with open(draft, "xb", opener=for_owner_only if private else None) as file:
            with suppress(OSError):  # some network disks have no locks
                _lock(file)
            if not private:
                with suppress(OSError):  # there is no file yet, or the disk keeps no modes
                    shutil.copymode(path, draft)
            yield file
            file.flush()
            if precious:
                os.fsync(file.fileno())
            if new:
                _refuse_existing(path)
            if sys.platform == "win32":  # which renames no open file
                file.close()
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def replace_file(path: Path, data: bytes, *, private: bool = False) -> None:
    """Saves one of Anywheel's own files, and makes its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_draft(path, private=private) as file:
        file.write(data)


def remove_abandoned_drafts(folder: Path, name: str | None = None) -> None:
    """Those of one file, or of every file. A draft that is still being written stays."""
    with suppress(OSError):
        for draft in folder.glob(f"{glob.escape(name) if name else '*'}.*.part"):
            if re.search(r"\.[0-9]+\.part$", draft.name) and draft.is_file():
                with suppress(OSError):
                    with draft.open("rb") as file:
                        _lock(file)
                    draft.unlink()


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A name to write to, for a writer that cannot take an open file. It lacks `open_draft`'s safeguards."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def is_stream(path: Path) -> bool:
    """Whether it is something that cannot be replaced, such as a pipe or a device."""
    return os.path.exists(path) and not os.path.isfile(os.path.realpath(path))  # noqa: PTH110, PTH113


def for_owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))


def _lock(file: IO[bytes]) -> None:
    """Marks a draft as in use until it is closed or its writer dies. Windows deletes no open file anyway."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
