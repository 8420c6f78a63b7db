"""Whatever a crowd and its host do, the queue is fair. The checks read only what the hub publishes."""

from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

import anywheel_hub
from anywheel_hub.seating import REGROUP_NS, WARNING_S
from anywheel_hub.settings import SeatRules
from anywheel_plumbing.language import Phrases
from anywheel_protocol.phone_messages import Refused, Welcome
from tests.rigs.bench import Bench

STEP_S = 0.3
RULES = SeatRules(call_s=6, yield_to_phone_after_s=6, keep_s=2, setup_s=4, keep_place_s=20)
PAGE = Path(anywheel_hub.__file__).parent / "web/static/controller"
PHRASES = [Phrases(PAGE, language).texts for language in ("en", "es")]
HABITS = {"drives": {"y": 1}, "watches": {}, "sets up": {"busy": True}, "away": None}

names = st.sampled_from("ABCDEFG")
habits = st.sampled_from(["drives", "drives", *HABITS])
seconds = st.sampled_from([4, 0, 1, 9, 14])
seat_numbers = st.integers(0, 3)


class OpenDay(RuleBasedStateMachine):
    @initialize(
        seats=st.sampled_from([2, 1, 4, 3]),
        turn_s=st.sampled_from([3, 8, 0]),
        crowd=st.lists(habits, min_size=3, max_size=7),
        keys=st.booleans(),
    )
    def open(self, seats, turn_s, crowd, keys):
        rules = {field: getattr(RULES, field) for field in RULES.__struct_fields__} | {"turn_s": turn_s}
        self.bench, self.has_idle_keyboard = Bench(seats, rules), keys
        self.habits, self.codes, self.removed = {}, {}, set()
        self.unused_s = dict.fromkeys(range(seats), 0.0)
        self.regrouped_ns = 0
        self.bench.add_host()
        self.before = self.bench.board.snapshot(self.bench.now_ns)
        for name, habit in zip("ABCDEFG", crowd, strict=False):
            self.act(name, "watches", 0)
            self.act(name, habit, 0)

    @rule(name=names, habit=habits, then_s=seconds)
    def act(self, name, habit, then_s):
        """A visitor joins, or changes what they do."""
        if habit == "sets up" != self.habits.get(name) and name in seated(self.before):
            self.unused_s[seated(self.before)[name]] = 0.0  # opening a sheet is a touch of the page
        self.habits[name] = habit
        if name not in self.codes:
            self.codes[name] = self.bench.pairing.code
            assert isinstance(self.bench.hello(name, self.codes[name]), Welcome)
        self.send(name)
        self.wait(then_s)

    @rule(name=names)
    def touch(self, name):
        if name in self.codes and self.habits[name] == "watches":
            self.send(name, y=1)

    @rule(name=names)
    def reload(self, name):
        if name in self.codes:
            answer = self.bench.hello(name, self.codes[name])
            assert answer == Refused("removed") if name in self.removed else isinstance(answer, Welcome)
            self.check()

    @rule(seconds=seconds)
    def wait(self, seconds):
        for _ in range(round(seconds / STEP_S)):
            if self.has_idle_keyboard:
                self.bench.keys()
                self.check()
            for name in self.codes:
                self.send(name)
            self.bench.run(STEP_S, step_s=STEP_S)
            self.check(STEP_S)

    @rule(number=seat_numbers, locked=st.booleans())
    def lock(self, number, locked):
        self.bench.command("lock", seat=number, locked=locked, host=True)
        self.check()

    @rule(number=seat_numbers, then_s=seconds)
    def skip(self, number, then_s):
        self.bench.command("skip_turn", seat=number)
        self.check()
        self.wait(then_s)

    @rule(name=names, removed=st.booleans())
    def remove(self, name, removed):
        if name in self.codes:
            source = self.bench.pairing.phones[f"id-of-{name}"].phone.id
            assert self.bench.command("remove", source=source, removed=removed).ok
            (self.removed.add if removed else self.removed.discard)(name)
            self.check()

    @rule(unpair=st.sampled_from([False, False, True]))
    def new_code(self, unpair):
        code = str(int(self.bench.pairing.code) + 1)
        assert self.bench.command("set_code", code=code, unpair=unpair).ok
        if unpair:
            self.codes = {name: code for name, code in self.codes.items() if name in self.removed}
        self.check()

    @rule()
    def restart(self):
        before, code = self.before, self.bench.pairing.code
        self.bench.restart()
        self.bench.add_host()
        self.regrouped_ns = self.bench.now_ns + REGROUP_NS
        self.unused_s = dict.fromkeys(self.unused_s, 0.0)
        self.before = self.bench.board.snapshot(self.bench.now_ns)
        assert (self.bench.pairing.code, seated(self.before)) == (code, seated(before))
        assert [each.name for each in self.before.queue] == [each.name for each in before.queue]

    def send(self, name, **fields):
        if (habit := HABITS[self.habits[name]]) is not None:
            answer = self.bench.phone(name, **habit | fields)
            assert answer == (Refused("removed") if name in self.removed else None)
            self.check()
            for seat in self.before.seats:
                if seat.name == name and seat.throttle:
                    self.unused_s[seat.seat] = 0.0

    def check(self, passed_s=0.0):
        before, after = self.before, self.bench.board.snapshot(self.bench.now_ns)
        self.before = after
        self.check_nobody_passes(before, after)
        self.check_no_seat_stays_unused(before, after, passed_s)
        self.check_no_driver_changes_car(before, after)
        if passed_s:
            self.check_every_screen_says_what_to_do(after)

    def check_nobody_passes(self, before, after):
        was, now = [each.name for each in before.queue], [each.name for each in after.queue]
        stayed = [name for name in was if name in now]
        assert [name for name in now if name in was] == stayed
        present = {each.name for each in after.queue if not each.away} & set(stayed)
        for name in seated(after).keys() - seated(before).keys():
            assert not present & set(was[: was.index(name)] if name in was else was), (
                f"{name} passed somebody"
            )
        # Only a phone that was called, and never drove, comes back in ahead of those who waited.
        called = {seat.name for seat in before.seats if seat.called}
        for name in set(now) - set(was) - called:
            assert not set(now[now.index(name) :]) & set(stayed), f"{name} pushed in"
        assert not self.removed & {*now, *seated(after)}

    def check_no_seat_stays_unused(self, before, after, passed_s):
        is_wanted = any(not each.away for each in after.queue) and self.bench.now_ns > self.regrouped_ns
        for was, seat in zip(before.seats, after.seats, strict=True):
            is_same = was.source == seat.source and seated(before) == seated(after)
            is_unused = is_wanted and is_same and not seat.locked
            self.unused_s[seat.seat] = self.unused_s[seat.seat] + passed_s if is_unused else 0.0
            patience_s = RULES.setup_s + max(RULES.call_s, WARNING_S) + RULES.keep_s
            assert self.unused_s[seat.seat] <= (patience_s if seat.kind == "phone" else 0) + 2 * STEP_S

    def check_no_driver_changes_car(self, before, after):
        for seat in before.seats:
            if seat.kind == "phone" and not seat.called:
                assert seated(after).get(seat.name, seat.seat) == seat.seat, f"{seat.name} changed car"
        # Nor by way of the queue: no turn ends for the sake of somebody who has only just had one.
        present = [each.name for each in after.queue if not each.away]
        ending = [seat.turn_left_s for seat in after.seats if seat.turn_left_s is not None]
        if len(present) == 1 and any(seat.name in present and not seat.called for seat in before.seats):
            assert set(ending) <= {self.bench.board.settings.seats.turn_s}
        if before.time_ns != after.time_ns:
            assert len(ending) <= len(present)

    def check_every_screen_says_what_to_do(self, after):
        queue, seats = [each.name for each in after.queue], {seat.name: seat for seat in after.seats}
        for name in self.codes.keys() - self.removed:
            status = self.bench.status(name)
            assert all(phrases[f"prompt.{status.prompt}"] for phrases in PHRASES)
            if seat := seats.get(name):
                assert status.prompt in (["start"] if seat.called else ["drive", "still_there"])
                assert not (seat.called and status.turn_left_s), "the turn runs before the first touch"
            elif name not in queue:
                assert status.prompt == "join"
            else:
                assert status.queue_place == queue.index(name) + 1
                assert (status.prompt == "paused") == all(seat.locked for seat in after.seats)
                assert status.prompt != "next" or status.queue_place == 1
            if self.habits[name] == "drives":
                assert status.prompt != "join", "a touch did not join the queue"


def seated(snapshot):
    return {seat.name: seat.seat for seat in snapshot.seats if seat.kind == "phone"}


TestOpenDay = OpenDay.TestCase
TestOpenDay.settings = settings(max_examples=80, stateful_step_count=25)
