"""Puts together a hub that plays a recording. It reads no device and pairs no phone."""

import asyncio
import contextlib
from pathlib import Path

from anywheel_hub.core import Core
from anywheel_hub.daemon import programs
from anywheel_hub.links.stream import HEARTBEAT_S
from anywheel_hub.options import Options
from anywheel_hub.pairing import Pairing
from anywheel_hub.phrases import say
from anywheel_hub.plugins.switches import PluginSwitches
from anywheel_hub.recording.played_board import PlayedBoard
from anywheel_hub.recording.player import Player
from anywheel_hub.recording.records import HubRecording, Published
from anywheel_hub.settings import load_settings
from anywheel_protocol import Address, UserError


def play(path: Path, options: Options, repeat: bool = False) -> None:
    recording = HubRecording(path)
    if not any(isinstance(record, Published) for record in recording):
        raise UserError(say("error.nothing_to_play", path=path))
    own_settings = load_settings(options.settings)  # a file from elsewhere must turn on no output
    board = PlayedBoard(recording.header, own_settings.network)
    is_open = board.settings.network.open_web_stream or options.in_container
    web_host = options.bind or ("0.0.0.0" if is_open else "127.0.0.1")
    with contextlib.ExitStack() as stack:
        hub = Core(stack, options, board, Pairing(board, code=""), web_host)
        hub.site.stream_only, hub.commands.describe_join = True, dict  # no phone can join
        loop, player = hub.loop, Player(recording, board, hub.stream, hub.commands, hub.announcer, repeat)
        hub.start([programs, lambda _: PluginSwitches(hub, own_settings, ("output",))])

        def report_fault(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and (error := task.exception()):
                loop.call_exception_handler({"message": "playback", "exception": error})
                board.end_pass()

        playing = loop.create_task(player.run(loop.stop))
        playing.add_done_callback(report_fault)
        hub.announcer.tell("play.waiting", stream=Address(port=options.port).stream)
        hub.tell_access()
        hub.run()
        # A page that is cut off by Ctrl+C must not keep the throttle down.
        playing.cancel()
        board.end_pass()
        hub.stream.publish()
        with contextlib.suppress(RuntimeError):  # a second Ctrl+C
            loop.run_until_complete(asyncio.sleep(HEARTBEAT_S))
    if player.failure is not None:
        raise player.failure
