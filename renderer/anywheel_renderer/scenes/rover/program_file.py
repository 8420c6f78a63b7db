"""Finds a robot's program and reads it, however its editor saved it."""

from pathlib import Path

from anywheel_plumbing.decoding import decode
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say

_SHIPPED = {path.stem.replace("_", "-"): path for path in (Path(__file__).parent / "programs").glob("*.py")}
_LARGEST_BYTES = 1_000_000


def find_program(name: str) -> Path:
    """The user's own file comes before a shipped program of the same name."""
    path = Path(name)
    try:
        if not path.is_file():
            path = _SHIPPED.get(name.strip().lower().replace("_", "-"), path)
    except OSError:
        pass  # reading it gives the cause
    read_program(path)
    return path.absolute()


def read_program(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_BYTES + 1)
    except OSError as error:
        cause = error.strerror or error
        raise UserError(say("rover.unreadable", path=path, cause=cause, names=", ".join(_SHIPPED))) from None
    if len(data) > _LARGEST_BYTES or (text := decode(data)) is None:
        raise UserError(say("rover.not_text", path=path))
    return text
