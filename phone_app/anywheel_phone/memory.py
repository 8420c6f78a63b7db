"""The id, the pairing and the language that the app saves between runs."""

import contextlib
import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

_VERSION = 1
_LONGEST_ID = 64


@dataclass
class Memory:
    phone_id: str = field(default_factory=lambda: secrets.token_hex(12))
    hub: str = ""
    code: str = ""
    language: str = ""  # empty follows the device


def load(path: Path) -> Memory:
    """A file that is missing, damaged or of another version is a fresh start: it costs one pairing."""
    try:
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return Memory()
    if not isinstance(stored, dict) or stored.get("version") != _VERSION:
        return Memory()
    memory = Memory(**{key: stored[key] for key in asdict(Memory()) if isinstance(stored.get(key), str)})
    if not (memory.phone_id.isascii() and 0 < len(memory.phone_id) <= _LONGEST_ID):
        memory.phone_id = Memory().phone_id
    return memory


def save(memory: Memory, path: Path) -> None:
    with contextlib.suppress(OSError):  # a full disk must not end somebody's turn
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".new")
        draft.touch(mode=0o600)
        draft.write_text(json.dumps({"version": _VERSION, **asdict(memory)}, indent=1), "utf-8")
        draft.replace(path)
