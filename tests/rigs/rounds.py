"""A hub's logic in rounds, with phones that have habits and the least program that can ask for rounds."""

import threading

from anywheel_protocol import Client
from tests.rigs.bench import Bench
from tests.rigs.processes import wait_until

STEP_S = 0.25


class Hall(Bench):
    def __init__(self, seats, names, *, asks=True):
        super().__init__(seats)
        self.add_host()
        self.habits = {}  # by name: the fields of each sample, or None for silence
        self.devices = []
        self.start_program()
        self.asks = asks
        self.ask()
        for name in names:
            self.join(name)

    @property
    def round(self):
        return self.board.seating.round(self.now_ns)

    def restart(self):
        super().restart()
        self.add_host()

    def seats(self):
        return self.board.snapshot(self.now_ns).seats

    def seated(self):
        return "".join(seat.name or "-" for seat in self.seats())

    def players(self):
        return "".join(seat.name if seat.source and not seat.called else "-" for seat in self.seats())

    def start_program(self):
        self.asks, self.playing, self._after = True, None, 0

    def ask(self):
        if not self.asks:
            return
        if self.playing is None and (now := self.round) and now.held and now.number > self._after:
            players = [None if seat.called else seat.source for seat in self.seats()]
            self.playing = {"number": now.number, "players": players, "final": now.final}
        if self.playing:
            assert self.command("hold_round", contest="c", **self.playing).ok
        else:
            assert self.command("call_round", contest="c", after=self._after).ok

    def send(self):
        for name, habit in self.habits.items():
            if habit is not None:
                self.phone(name, **habit)

    def wait(self, seconds):
        self.run(seconds, self.send, *self.devices, self.ask, step_s=STEP_S)

    def join(self, name):
        self.habits[name] = {}
        self.phone(name)
        self.wait(STEP_S)

    def touch(self, names):
        for name in names:
            self.phone(name, y=1)
        self.wait(STEP_S)

    def start(self, names):
        self.wait(STEP_S)
        self.touch(names)
        for _ in range(200):
            if self.playing:
                return
            self.wait(STEP_S)
        raise AssertionError(f"No round began with {self.seated()}")

    def give(self, name, seconds, place=1):
        source = self.pairing.phones[f"id-of-{name}"].phone.id
        number = self.playing["number"]
        return self.command("result", source=source, contest="c", round=number, seconds=seconds, place=place)

    def finish(self, **times):
        for place, name in enumerate(sorted(times, key=lambda name: times[name] or 1e9), 1):
            assert self.give(name, times[name], place).ok
        self.wait(2)
        self.end_round()

    def end_round(self):
        self._after, self.playing = self.playing["number"], None
        self.wait(STEP_S)

    def play(self, **times):
        self.start(times)
        self.finish(**times)


class LiveRounds:
    """The least program that can ask a real hub for rounds. It asks from a thread."""

    def __init__(self, hub, seats=1):
        self._address = hub.address
        self._asked = ("call_round", {"seats": seats})
        self._number = 0
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._repeat, daemon=True)

    def __enter__(self):
        self._client = Client(self._address)
        self._thread.start()
        wait_until(lambda: self._client.latest().round)
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()
        self._client.close()

    def hold(self, go_in_s=None):
        """Starts the round once every seat is taken, whether or not its holder is ready."""
        reading = wait_until(
            lambda: (it := self._client.latest()).round and all(s.source for s in it.seats) and it
        )
        self._number, self._players = reading.round.number, [seat.source for seat in reading.seats]
        args = {"number": self._number, "players": self._players, "final": reading.round.final}
        self._asked = ("hold_round", args | {"go_in_s": go_in_s})
        wait_until(lambda: (it := self._client.latest().round) and it.held)

    def finish(self, *times):
        for place, (source, seconds) in enumerate(zip(self._players, times, strict=False), 1):
            result = {
                "round": self._number,
                "seconds": seconds,
                "place": place,
                "of": 6,
                "marks": ["beginner"],
            }
            self._client.command("result", 10, source=source, contest="sprint", **result)
        self._asked = ("call_round", {"after": self._number})
        wait_until(lambda: (it := self._client.latest().round) and it.number > self._number)

    def _repeat(self):
        with Client(self._address) as client:
            while not self._done.wait(STEP_S / 2):
                name, args = self._asked
                client.post(name, contest="sprint", **args)
