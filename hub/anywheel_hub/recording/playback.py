"""Puts together a hub that plays a recording. It reads no device and pairs no phone."""

import asyncio
import contextlib
import gc
from pathlib import Path

from anywheel_hub.announcer import Announcer
from anywheel_hub.commands import Commands
from anywheel_hub.console import Console
from anywheel_hub.daemon import Options, report_faults, tell_access
from anywheel_hub.join import Join
from anywheel_hub.links.access import Access, keys_for
from anywheel_hub.links.adapters import phone_adapters, phone_addresses
from anywheel_hub.links.binding import zmq_context
from anywheel_hub.links.requests import Requests
from anywheel_hub.links.stream import HEARTBEAT_S, Stream
from anywheel_hub.pairing import Pairing
from anywheel_hub.phrases import say
from anywheel_hub.recording.played_board import PlayedBoard
from anywheel_hub.recording.player import Player
from anywheel_hub.recording.records import HubRecording, Published
from anywheel_hub.settings import load_settings
from anywheel_hub.stopping import stop_when_asked
from anywheel_hub.web.site import Site
from anywheel_hub.web.startup import WebPorts
from anywheel_protocol import Address, UserError


def play(path: Path, options: Options, repeat: bool = False) -> None:
    recording = HubRecording(path)
    if not any(isinstance(record, Published) for record in recording):
        raise UserError(f"{path} ends before its first snapshot, so there is nothing to play. Record again.")
    board = PlayedBoard(recording.header, load_settings(options.settings).network)
    network = board.settings.network
    keys = keys_for(network, options.in_container)
    phrases = say
    with contextlib.ExitStack() as stack:
        console = stack.enter_context(contextlib.closing(Console.on_stdout()))
        announcer = Announcer(console.say, phrases, quiet=options.child)
        context = stack.enter_context(zmq_context())
        loop = stack.enter_context(contextlib.closing(asyncio.SelectorEventLoop()))
        report_faults(loop, console, announcer)
        bind = options.bind or ("0.0.0.0" if network.open_web_stream or options.in_container else "127.0.0.1")
        web = WebPorts(bind, options.port, options.port + 3, options.host_port)
        stack.callback(web.close)
        access = Access(loop, context, keys, phone_addresses(options.bind or "0.0.0.0"), options.in_container)
        pairing = Pairing(board, code="")
        join = Join(phone_adapters(bind), options.port, pairing)

        stream = Stream(loop, context, board, access, options.port + 1)
        commands = Commands(board, phrases, join=dict, release_port=lambda port, seconds: [])
        player = Player(recording, board, stream, commands, announcer, repeat)
        Requests(loop, context, board, commands, stream.publish, access, options.port + 2)
        stream.before_tick += [board.tick, commands.tick]
        site = Site(board, pairing, join, stream, commands, host_key="", stream_only=True)
        site.host_port = options.host_port
        web.start(loop, site)

        def report_fault(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and (error := task.exception()):
                loop.call_exception_handler({"message": "playback", "exception": error})
                board.end_pass()

        playing = loop.create_task(player.run(loop.stop))
        playing.add_done_callback(report_fault)
        announcer.tell("play.waiting", stream=Address(port=options.port).stream)
        tell_access(announcer, options, network, access)
        stop_when_asked(loop, watch_stdin=options.child)
        gc.freeze()
        loop.run_forever()
        # A page that is cut off by Ctrl+C must not keep the throttle down.
        playing.cancel()
        board.end_pass()
        stream.publish()
        with contextlib.suppress(RuntimeError):  # a second Ctrl+C
            loop.run_until_complete(asyncio.sleep(HEARTBEAT_S))
    if player.failure is not None:
        raise player.failure
