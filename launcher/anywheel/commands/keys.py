"""`anywheel keys`: makes the keys that let another machine use this one's hub."""

import os
from pathlib import Path
from typing import Annotated

import typer

from anywheel_protocol.folders import config_folder
from anywheel_protocol.keys import (
    CLIENT_FILE,
    CLIENT_FILE_VARIABLE,
    HUB_FILE,
    ClientKeys,
    load_keys,
    make_keys,
)

KeyFile = Annotated[
    Path | None,
    typer.Option(
        "--key-file",
        metavar="FILE",
        help=f"The key to a hub on another machine. Default: {CLIENT_FILE} in your settings folder.",
    ),
]


def use_key_file(path: Path | None) -> None:
    """Through the environment it reaches every client, in this process and in those that it starts."""
    if path is not None:
        load_keys(path, ClientKeys)
        os.environ[CLIENT_FILE_VARIABLE] = str(path.absolute())


def keys() -> None:
    """Make the keys that let other machines use this one's hub. Run it on the hub's machine."""
    from anywheel_hub.links.adapters import phone_adapters

    folder = config_folder()
    make_keys(folder)
    print(
        f"Made {HUB_FILE} and {CLIENT_FILE} in {folder}. Both are secret.\n\n"
        f"1. Put these lines in {folder / 'hub.toml'}, then start `anywheel hub`:\n\n"
        "     [network]\n     open_stream = true\n     open_requests = true\n\n"
        f"2. Copy {folder / CLIENT_FILE} to the other machine. {HUB_FILE} stays here.\n\n"
        "3. On the other machine, run:\n\n"
        f"     anywheel drive --hub {phone_adapters()[0].address} --key-file {CLIENT_FILE}\n\n"
        "   With the file in that machine's settings folder, --key-file can be left out."
    )
