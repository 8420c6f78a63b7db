"""The CURVE keys that let one machine use the hub of another: their files, and where those are found."""

import os
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import Struct, structs

from anywheel_plumbing.drafts import for_owner_only as for_owner_only
from anywheel_plumbing.drafts import open_draft
from anywheel_plumbing.folders import config_folder
from anywheel_plumbing.toml_files import Unreadable, load_toml
from anywheel_protocol.errors import UserError
from anywheel_protocol.phrases import say

HUB_FILE = "hub-key.toml"
CLIENT_FILE = "client-key.toml"
CLIENT_FILE_VARIABLE = "ANYWHEEL_KEY_FILE"

_Z85_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"


class HubKeys(Struct, frozen=True):
    version: Literal[1]
    hub_secret: str
    client_public: str


class ClientKeys(Struct, frozen=True):
    version: Literal[1]
    hub_public: str
    client_public: str
    client_secret: str


Keys = TypeVar("Keys", HubKeys, ClientKeys)


def find_client_file() -> Path | None:
    """The one that the environment names, there or not; or else the settings folder's, if it is there."""
    if named := os.environ.get(CLIENT_FILE_VARIABLE):
        return Path(named)
    usual = config_folder() / CLIENT_FILE
    return usual if usual.exists() else None


def load_keys(path: Path, kind: type[Keys]) -> Keys:
    """Reads a key file. No message quotes the file, since its lines are secrets."""
    name = HUB_FILE if kind is HubKeys else CLIENT_FILE
    try:
        keys = load_toml(path, kind)
    except Unreadable:
        raise
    except UserError:
        pass
    else:
        if all(_is_key(text) for text in structs.astuple(keys)[1:]):
            return keys
    raise UserError(say("keys.damaged", path=path, name=name))


def _is_key(text: str) -> bool:
    """32 bytes in Z85: eight groups of five digits, each of which fits 32 bits."""
    return len(text) == 40 and all(
        set(group) <= set(_Z85_DIGITS)
        and sum(_Z85_DIGITS.index(digit) * 85**place for place, digit in enumerate(reversed(group))) < 2**32
        for group in re.findall(".{5}", text, re.DOTALL)
    )


def make_keys(folder: Path) -> None:
    """Writes both files, for their owner alone. If either is there already, it writes neither."""
    import zmq

    hub_public, hub_secret = (key.decode() for key in zmq.curve_keypair())
    client_public, client_secret = (key.decode() for key in zmq.curve_keypair())
    files = {
        folder / HUB_FILE: _text("Secret. It stays on the hub.", HubKeys(1, hub_secret, client_public)),
        folder / CLIENT_FILE: _text(
            "Secret. Whoever has it can read and control the hub.",
            ClientKeys(1, hub_public, client_public, client_secret),
        ),
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as drafts:  # neither takes its name until both are on the disk
            for path, text in files.items():
                file = drafts.enter_context(open_draft(path, private=True, new=True))
                file.write(text.encode())
                file.flush()
    except OSError as error:
        if isinstance(error, FileExistsError) and folder.is_dir():
            raise UserError(
                say("keys.exist", filename=error.filename, hub_file=HUB_FILE, client_file=CLIENT_FILE)
            ) from None
        raise UserError(say("keys.unwritable", folder=folder, reason=error.strerror)) from None


def _text(note: str, keys: HubKeys | ClientKeys) -> str:
    # Z85 has no quote and no backslash, so Python's way of writing it is TOML's too.
    return f"# {note}\n" + "".join(f"{name} = {value!r}\n" for name, value in structs.asdict(keys).items())
