"""The hub's logic with a clock that the test turns, and no sockets."""

import json
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import msgspec

from anywheel_hub.commands import Commands
from anywheel_hub.host_commands import HostCommands
from anywheel_hub.links.stream import HEARTBEAT_S
from anywheel_hub.pairing import Pairing
from anywheel_hub.phrases import say
from anywheel_hub.prompts import status_of
from anywheel_hub.results import Results
from anywheel_hub.round_commands import RoundCommands
from anywheel_hub.saved_queue import SavedQueue, restore_queue, save_queue
from anywheel_hub.settings import Settings
from anywheel_hub.sources.microbit import Microbit
from anywheel_hub.sources.serial_lines import Fault, LineReader
from anywheel_hub.switchboard import Switchboard
from anywheel_plumbing.typed_values import to_struct
from anywheel_protocol import Sample, SeatState
from anywheel_protocol.messages import Command, Reply
from anywheel_protocol.phone_messages import PhoneStatus, ToPhone, Welcome

CODE = "482913"

_PHRASES = say.in_language("en")


class Bench:
    def __init__(self, seats: int = 1, rules: dict[str, Any] | None = None, **settings: Any) -> None:
        self.now_ns = 10**12
        self._start(to_struct({"seats": rules or {}, **settings}, Settings), seats, CODE)
        self.tokens: dict[str, str] = {}
        self._lines = LineReader()
        self._lines.feed(b"\n", self.now_ns)
        self._seqs: dict[str, int] = {}

    def run(self, seconds: float, *senders: Callable[[], object], step_s: float = HEARTBEAT_S) -> None:
        """Lets time pass. The senders are called at the start of each step."""
        end_ns = self.now_ns + round(seconds * 1e9)
        while self.now_ns < end_ns:
            for send in senders:
                send()
            self.now_ns = min(end_ns, self.now_ns + round(step_s * 1e9))
            self.board.tick(self.now_ns)
            self.commands.tick(self.now_ns)
            self.rounds.tick(self.now_ns)

    def restart(self, seats: int | None = None) -> None:
        """A new hub, which has only what the last one saved."""
        text = msgspec.json.encode(save_queue(self.board, self.pairing, []))
        saved = msgspec.json.decode(text, type=SavedQueue)
        results = msgspec.json.decode(msgspec.json.encode(self.board.results), type=Results)
        self._start(self.board.settings, seats or len(self.board.seating.seats), saved.code)
        self.board.results = results
        restore_queue(saved, self.board, self.pairing, self.now_ns)

    def add_host(self) -> None:
        """The host's commands, with no settings file. A restart takes them away."""
        file = SimpleNamespace(save=lambda *_: None, describe=dict)
        HostCommands(self.commands, self.board, self.pairing, None, file)

    def status(self, name: str) -> PhoneStatus:
        return status_of(self.pairing.phones[f"id-of-{name}"].phone, self.board, self.now_ns)

    def seat(self, number: int = 0) -> SeatState:
        return self.board.snapshot(self.now_ns).seats[number]

    def queue(self) -> list[str]:
        return [waiting.name for waiting in self.board.snapshot(self.now_ns).queue]

    def keys(self, *keys: str) -> None:
        self.board.forward(Sample("keyboard", "w", self._next_seq("keyboard"), keys=keys), self.now_ns)

    def script(self, name: str = "s", **fields: Any) -> None:
        self.board.forward(Sample("script", name, self._next_seq(name), **fields), self.now_ns)

    def serial(self, data: bytes) -> Microbit:
        source = self.board.sources.get("microbit:m")
        if not isinstance(source, Microbit):
            source = Microbit("microbit:m", self.board.settings)
            self.board.add(source, self.now_ns)
        for line in self._lines.feed(data, self.now_ns):
            if isinstance(line, Fault):
                source.skip(line)
            else:
                source.read(line, self.now_ns)
                self.board.heard(source, self.now_ns)
        return source

    def datagram(self, host: str = "127.0.0.1", **message: Any) -> ToPhone | None:
        return self.pairing.receive(json.dumps({"v": 1, **message}).encode(), (host, 5000), self.now_ns)

    def hello(self, name: str, code: str = CODE, host: str = "127.0.0.1") -> ToPhone | None:
        answer = self.datagram(host, type="hello", code=code, id=f"id-of-{name}", name=name)
        if isinstance(answer, Welcome):
            self.tokens[name] = answer.token
        return answer

    def phone(self, name: str, **fields: Any) -> ToPhone | None:
        """One sample from that phone, which is paired first if it is new."""
        if name not in self.tokens:
            self.hello(name)
        sample = {"token": self.tokens[name], "seq": self._next_seq(name), "x": 0, "y": 0, **fields}
        return self.datagram(type="sample", **sample)

    def command(self, name: str, program: bytes = b"one", **args: Any) -> Reply:
        return self.commands.run(Command(1, name, args), program, self.now_ns)

    def _start(self, settings: Settings, seats: int, code: str) -> None:
        self.board = Switchboard(settings, seats)
        self.pairing = Pairing(self.board, code)
        self.commands = Commands(self.board, _PHRASES, dict)
        self.rounds = RoundCommands(self.commands, self.board, lambda: self.now_ns / 1e9)

    def _next_seq(self, name: str) -> int:
        self._seqs[name] = self._seqs.get(name, 0) + 1
        return self._seqs[name]
