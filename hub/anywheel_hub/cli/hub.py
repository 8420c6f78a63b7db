"""`anywheel hub`: reads the devices and publishes the seats."""

import sys
from pathlib import Path
from typing import Any

import click

from anywheel_hub.cli.hex_process import build_in_process
from anywheel_hub.cli.output_flags import spelt_out
from anywheel_hub.cli.shared_options import HELP
from anywheel_hub.daemon import run
from anywheel_hub.options import Options
from anywheel_hub.phrases import say
from anywheel_hub.settings import HIGHEST_BAUD, LOWEST_BAUD
from anywheel_plumbing.standard_output import output_name
from anywheel_plumbing.text import printable
from anywheel_protocol.address import DEFAULT_PORT, HIGHEST_PORT
from anywheel_protocol.errors import UserError
from anywheel_protocol.outputs import check_files

_FILE: dict[str, Any] = {"type": Path, "metavar": "FILE"}


@click.command(context_settings={"show_default": True})
@click.option(
    "--port", type=click.IntRange(1, HIGHEST_PORT), default=DEFAULT_PORT, metavar="P", help=HELP["--port"]
)
@click.option("--bind", metavar="ADDR", help=HELP["--bind"])
@click.option(
    "--advertise",
    envvar="ANYWHEEL_ADVERTISE",
    metavar="HOST",
    help="The address or name to put in the QR code. Default: this computer's own.",
)
@click.option(
    "--in-container",
    is_flag=True,
    help="Open P+1, P+2 and the host's pages on P+4 to every adapter, with NO keys. "
    "See docs/reference/remote.md.",
)
@click.option("--code", metavar="DIGITS", help=HELP["--code"])
@click.option("--serial", multiple=True, metavar="PATH", help=HELP["--serial"])
@click.option("--baud", type=click.IntRange(LOWEST_BAUD, HIGHEST_BAUD), metavar="N", help=HELP["--baud"])
@click.option("--seats", type=click.IntRange(1, 64), default=1, metavar="N", help="How many drive at once.")
@click.option("--settings", **_FILE, help=HELP["--settings"])
@click.option("--usb/--no-usb", default=True, envvar="ANYWHEEL_USB", help=HELP["--usb"])
@click.option("--gamepads/--no-gamepads", default=None, envvar="ANYWHEEL_GAMEPADS", help=HELP["--gamepads"])
@click.option("--apk", **_FILE, help=HELP["--apk"])
@click.option("--source", "sources", multiple=True, metavar="NAME[=ARG]", help=HELP["--source"])
@click.option("--output", "outputs", multiple=True, metavar="NAME[=ARG]", help=HELP["--output"])
@click.option("--virtual-gamepad", is_flag=True, help=HELP["--virtual-gamepad"])
@click.option("--osc", metavar="HOST:PORT", help=HELP["--osc"])
@click.option("--osc-in", metavar="[HOST:]PORT", help=HELP["--osc-in"])
@click.option("--outgauge", metavar="HOST:PORT", help=HELP["--outgauge"])
@click.option("--outsim", metavar="HOST:PORT", help=HELP["--outsim"])
@click.option("--record", **_FILE, help="Keep every sample and snapshot in a new .awr file.")
@click.option("--play", **_FILE, help="Publish a hub's recording instead of reading devices.")
@click.option("--loop", is_flag=True, help="With --play: start again at the end.")
@click.option("--export", **_FILE, help="With --play: write the samples as CSV, and exit.")
@click.option("--child", is_flag=True, hidden=True)
def hub(play: Path | None, loop: bool, export: Path | None, **given: Any) -> None:
    options = Options(build_hex=build_in_process, **spelt_out(given))
    check_files(
        {"--play": play, "--settings": options.settings, "--apk": options.apk, "--serial": options.serial},
        {"--record": options.record, "--export": export},
    )
    if options.in_container and (options.bind or options.port == HIGHEST_PORT):
        raise UserError(say("error.container_ports", highest_port=HIGHEST_PORT))
    if play is None:
        if loop or export is not None:
            raise UserError(say("error.needs_recording", flag="--loop" if loop else "--export"))
        run(options)
        return
    for name in ("record", "serial", "baud", "code", "apk", "seats"):
        if getattr(options, name) != getattr(Options(), name):
            raise UserError(say("error.only_live", name=name))
    if options.sources:
        raise UserError(say("error.only_live", name="osc-in" if given["osc_in"] else "source"))
    if export is None:
        from anywheel_hub.recording import playback

        playback.play(play, options, repeat=loop)
    elif loop:
        raise UserError(say("error.export_loops"))
    else:
        _export(play, export)


def _export(recording: Path, table: Path) -> None:
    from anywheel_hub.recording.export import MOST_CHANNEL_COLUMNS, export_csv

    def show_progress(samples: int) -> None:
        if sys.stderr.isatty():
            print(f"{samples:,} samples", end="\r", file=sys.stderr)

    done = export_csv(recording, table, show_progress)
    print(printable(say("export.wrote", samples=done.samples, file=output_name(table))))
    if done.cut:
        print(say("export.cut"))
    if done.channels_left_out:
        print(say("export.many_channels", most=MOST_CHANNEL_COLUMNS))
