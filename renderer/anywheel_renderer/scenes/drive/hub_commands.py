"""Sends the hub what the mode has to tell it."""

import time

import msgspec

from anywheel_protocol.round_messages import COMMAND_NAMES
from anywheel_renderer.drive.mode import Mode
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.loop_hook import LoopHook

_EVERY_S = 0.2


class HubCommands(LoopHook):
    def __init__(self, mode: Mode) -> None:
        self._mode = mode
        self._sent_s = 0.0

    def heard(self, link: Link) -> None:
        if link.reading.connected and (now_s := time.perf_counter()) - self._sent_s >= _EVERY_S:
            self._sent_s = now_s
            for command in self._mode.hub_commands():
                link.client.post(COMMAND_NAMES[type(command)], **msgspec.to_builtins(command))
