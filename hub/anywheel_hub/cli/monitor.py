"""`anywheel monitor`: shows what the hub hears and publishes."""

import contextlib
import math
import os
import sys
import time
from pathlib import Path

import click

from anywheel_hub.cli.shared_options import HELP, use_key_file
from anywheel_hub.phrases import say
from anywheel_plumbing.extras import require_extra
from anywheel_protocol import Address, Client, UserError, codec
from anywheel_protocol.address import DEFAULT_ADDRESS


@click.command()
@click.option(
    "--hub", default=DEFAULT_ADDRESS, metavar="HOST:PORT", help="The hub to watch.", show_default=True
)
@click.option("--json", "as_json", is_flag=True, help="Print snapshots, one JSON object a line.")
@click.option(
    "--seconds", type=click.FloatRange(0), default=math.inf, metavar="S", help="Stop after this long."
)
@click.option("--key-file", type=Path, metavar="FILE", help=HELP["--key-file"])
def monitor(hub: str, as_json: bool, seconds: float, key_file: Path | None) -> None:
    use_key_file(key_file)
    address, show = Address.parse(hub), print_snapshots
    if not as_json:
        require_extra("monitor", "rich")
        from anywheel_hub.cli.monitor_table import show_sources

        show = show_sources
    with contextlib.suppress(KeyboardInterrupt):
        if not show(address, seconds):
            raise UserError(say("error.no_hub", address=address))


def print_snapshots(address: Address, seconds: float) -> bool:
    """One snapshot a line. A slow pipe gets the newest ones, not a backlog. False if no hub was heard."""
    end = time.perf_counter() + seconds
    heard = warned = False
    with Client(address) as client:
        while (left_s := end - time.perf_counter()) > 0:
            snapshot = client.next_snapshot(min(left_s, 1.0))
            if snapshot is not None:
                heard = True
                try:
                    sys.stdout.buffer.write(codec.encode_json(snapshot) + b"\n")
                    sys.stdout.buffer.flush()
                except OSError:  # the reader has had enough; spare it Python's complaint at exit
                    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                    break
            elif left_s > 1.0 and not warned:
                warned = True
                print(say("monitor.waiting", address=address), file=sys.stderr)
    return heard
