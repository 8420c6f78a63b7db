"""A hub's logic in rounds, with phones that have habits and the least program that can ask for rounds."""

from tests.rigs.bench import Bench

STEP_S = 0.25


class Hall(Bench):
    def __init__(self, seats, names, *, asks=True):
        super().__init__(seats)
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
