"""`anywheel keys`: makes the keys that let another machine use this one's hub."""

import click

from anywheel_hub.links.adapters import phone_adapters
from anywheel_plumbing.folders import config_folder
from anywheel_protocol.keys import CLIENT_FILE, HUB_FILE, make_keys


@click.command()
def keys() -> None:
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
