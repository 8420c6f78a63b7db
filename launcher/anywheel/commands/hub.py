"""`anywheel hub`: reads the devices and publishes the seats."""

from pathlib import Path
from typing import Annotated

import typer

from anywheel_protocol.address import DEFAULT_PORT, HIGHEST_PORT
from anywheel_protocol.errors import UserError

Port = Annotated[
    int,
    typer.Option(
        "--port",
        min=1,
        max=HIGHEST_PORT,
        metavar="P",
        help="Base port: phones and pages on P, the stream on P+1, requests on P+2, HTTPS on P+3.",
    ),
]
Bind = Annotated[
    str | None,
    typer.Option("--bind", metavar="ADDR", help="The address on which phones reach the hub. Default: all."),
]
Code = Annotated[
    str | None,
    typer.Option("--code", metavar="DIGITS", help="The phones' pairing code. Default: a new random one."),
]
Serial = Annotated[
    list[str] | None,
    typer.Option("--serial", metavar="PATH", help="A serial port to read as a micro:bit. May be repeated."),
]
Seats = Annotated[int, typer.Option("--seats", min=1, max=64, metavar="N", help="How many drive at once.")]
Settings = Annotated[
    Path | None,
    typer.Option(
        "--settings", metavar="FILE", help="A TOML settings file. Default: hub.toml in your settings folder."
    ),
]
Apk = Annotated[
    Path | None,
    typer.Option("--apk", metavar="FILE", help="The Android app, to offer on the phones' page."),
]
Usb = Annotated[
    bool, typer.Option("--usb/--no-usb", envvar="ANYWHEEL_USB", help="Look for micro:bits and gamepads.")
]
Gamepads = Annotated[
    bool | None,
    typer.Option(
        "--gamepads/--no-gamepads",
        envvar="ANYWHEEL_GAMEPADS",
        help="Read gamepads and wheels. Default: as --usb.",
    ),
]
Advertise = Annotated[
    str | None,
    typer.Option(
        "--advertise",
        envvar="ANYWHEEL_ADVERTISE",
        metavar="HOST",
        help="The address or name to put in the QR code. Default: this computer's own.",
    ),
]
InContainer = Annotated[
    bool,
    typer.Option(
        "--in-container",
        help="Open P+1, P+2 and the host's pages on P+4 to every adapter, with NO keys. See docs/remote.md.",
    ),
]
Record = Annotated[
    Path | None,
    typer.Option("--record", metavar="FILE", help="Keep every sample and snapshot in a new .awr file."),
]
Play = Annotated[
    Path | None,
    typer.Option("--play", metavar="FILE", help="Publish a hub's recording instead of reading devices."),
]
Loop = Annotated[bool, typer.Option("--loop", help="With --play: start again at the end.")]
Export = Annotated[
    Path | None,
    typer.Option("--export", metavar="FILE.csv", help="With --play: write the samples as CSV, and exit."),
]


def hub(
    port: Port = DEFAULT_PORT,
    bind: Bind = None,
    advertise: Advertise = None,
    in_container: InContainer = False,
    code: Code = None,
    serial: Serial = None,
    seats: Seats = 1,
    settings: Settings = None,
    usb: Usb = True,
    gamepads: Gamepads = None,
    apk: Apk = None,
    record: Record = None,
    play: Play = None,
    loop: Loop = False,
    export: Export = None,
    child: Annotated[bool, typer.Option("--child", hidden=True)] = False,
) -> None:
    """Read micro:bits, phones, gamepads and keys, and publish them as one stream of controls."""
    from anywheel.hex_process import build_in_process
    from anywheel_hub.daemon import Options, run

    if in_container and (bind or port == HIGHEST_PORT):
        raise UserError(
            "--in-container listens on every adapter, and on P+4. "
            f"Leave out --bind, and keep --port below {HIGHEST_PORT}."
        )
    if play is not None:
        live = {"--record": record, "--serial": serial, "--code": code, "--apk": apk, "--seats": seats != 1}
        if flag := next((flag for flag, given in live.items() if given), None):
            raise UserError(f"{flag} is for a live hub, and --play reads no devices. Leave one of them out.")
        if export is not None and loop:
            raise UserError("--export writes the samples once, and plays nothing. Leave out --loop.")
        if export is not None:
            _export(play, export)
        else:
            from anywheel_hub.recording import playback

            options = Options(port=port, bind=bind, settings=settings, child=child, in_container=in_container)
            playback.play(play, options, repeat=loop)
        return
    if loop or export is not None:
        raise UserError(f"{'--loop' if loop else '--export'} needs a recording. Add --play FILE.")
    run(
        Options(
            port=port,
            bind=bind,
            code=code,
            serial=tuple(serial or ()),
            seats=seats,
            settings=settings,
            usb=usb,
            gamepads=gamepads,
            apk=apk,
            build_hex=build_in_process,
            child=child,
            record=record,
            advertise=advertise,
            in_container=in_container,
        )
    )


def _export(recording: Path, table: Path) -> None:
    from rich.console import Console

    from anywheel_hub.recording.export import export_csv
    from anywheel_protocol.text import printable

    with Console(stderr=True).status("Exporting") as status:
        done = export_csv(recording, table, lambda samples: status.update(f"Exporting: {samples:,} samples"))
    typer.echo(printable(f"Wrote {done.samples:,} samples to {table}."))
    if done.cut:
        typer.echo("The recording is cut or damaged, and was read up to there.")
