"""Runs a user's Python file, and tells its faults by its own line numbers."""

import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from anywheel_plumbing.errors import UserError
from anywheel_plumbing.text import printable
from anywheel_plumbing.toml_files import read_text


def load_python(path: Path) -> ModuleType:
    """It is run anew each time, and leaves no bytecode beside it."""
    module = ModuleType(f"users_file:{path}")
    module.__file__, sys.modules[module.__name__] = str(path), module  # annotations are looked up there
    try:
        code = compile(read_text(path), str(path), "exec")
    except SyntaxError as error:
        raise UserError(f"{path}:{error.lineno}: {printable(error.msg)}") from None
    with blaming([path]):
        exec(code, vars(module))
    return module


@contextmanager
def blaming(paths: Sequence[Path]) -> Iterator[None]:
    """An exception that has passed through one of these files becomes a UserError."""
    try:
        yield
    except Exception as error:
        frames = [it for it in traceback.extract_tb(error.__traceback__) if Path(it.filename) in paths]
        if not frames:
            raise
        cause = printable(f"{type(error).__name__}: {error}", 500)
        raise UserError(f"{frames[-1].filename}:{frames[-1].lineno}: {cause}") from None
