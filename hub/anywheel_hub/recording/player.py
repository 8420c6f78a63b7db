"""Feeds a recording to the stream, each record at its time."""

import asyncio
from collections.abc import Callable
from time import perf_counter_ns
from typing import Any

from anywheel_hub.announcer import Announcer
from anywheel_hub.commands import Call, Commands, Result
from anywheel_hub.links.stream import HEARTBEAT_S, Stream
from anywheel_hub.recording.played_board import PlayedBoard
from anywheel_hub.recording.records import HubRecording, Published
from anywheel_protocol import HubError, UserError

_SETTLE_S = 0.1  # readers count presses from their first snapshot, so that one must be at rest
_LINGER_S = 0.5  # for every reader to see the neutral controls


class Player:
    """Publishes the records at their times. It starts when the first reader connects, so none is missed."""

    def __init__(
        self,
        recording: HubRecording,
        board: PlayedBoard,
        stream: Stream,
        commands: Commands,
        announcer: Announcer,
        repeat: bool,
    ) -> None:
        self._recording = recording
        self._board = board
        self._publish = stream.publish
        self._announcer = announcer
        self._repeat = repeat
        self._status = "waiting"
        self._passes = 0
        self._position_ns = 0
        self._has_reader = asyncio.Event()
        self.failure: UserError | None = None
        stream.on_reader.append(self._has_reader.set)
        commands.handlers |= {name: _refuse for name in commands.handlers if name != "info"}
        commands.info_fields["playback"] = self._describe

    async def run(self, stop: Callable[[], None]) -> None:
        await self._has_reader.wait()
        await asyncio.sleep(_SETTLE_S)
        self._status = "playing"
        self._announcer.tell("play.started", file=self._recording.path)
        try:
            await self._play_once()
            if self._recording.cut:
                self._announcer.tell("play.cut", seconds=f"{self._position_ns / 1e9:.1f}")
            while self._repeat:
                await asyncio.sleep(HEARTBEAT_S)
                await self._play_once()
        except UserError as error:  # the file went away between two passes
            self.failure = error
        self._status = "ended"
        self._announcer.tell("play.ended")
        await asyncio.sleep(_LINGER_S)
        stop()

    async def _play_once(self) -> None:
        started_ns = self._recording.header.started_ns
        offset_ns = perf_counter_ns() - started_ns
        self._board.start_pass(offset_ns)
        self._passes += 1
        for record in self._recording:
            # Against the start, so that lateness does not add up. Even when late, other work gets a turn.
            await asyncio.sleep((record.time_ns + offset_ns - perf_counter_ns()) / 1e9)
            self._position_ns = record.time_ns - started_ns
            self._board.play(record, perf_counter_ns())
            if isinstance(record, Published):
                self._publish()
        self._board.end_pass()
        self._publish()

    def _describe(self) -> dict[str, Any]:
        return {"status": self._status, "pass": self._passes, "time_s": self._position_ns / 1e9}


def _refuse(call: Call) -> Result:
    raise HubError("This hub is playing a recording, and answers only `info`. Start it without --play.")
