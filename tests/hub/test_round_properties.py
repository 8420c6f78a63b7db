"""Whatever a crowd, its host and the program do, rounds are fair. The checks read what the hub publishes."""

from collections import Counter
from itertools import combinations

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from anywheel_hub.round_seating import CALL_S, FINAL_PATIENCE
from tests.hub.test_queue_properties import HABITS as SAMPLES
from tests.hub.test_queue_properties import PHRASES, habits, names, seated, seconds
from tests.rigs.rounds import STEP_S, Hall


class Rounds(RuleBasedStateMachine):
    @initialize(seats=st.sampled_from([2, 1, 3]), crowd=st.lists(habits, min_size=3, max_size=7))
    def open(self, seats, crowd):
        self.hall = Hall(seats, "")
        self.played, self.removed = Counter(), set()
        self.ahead = set()  # pairs that were seen in this order in the queue, and have had no result since
        self.ready_s = 0.0
        self.before = self.hall.board.snapshot(self.hall.now_ns)
        for name, habit in zip("ABCDEFG", crowd, strict=False):
            self.act(name, habit, 0)

    @rule(name=names, habit=habits, then_s=seconds)
    def act(self, name, habit, then_s):
        if name not in self.hall.habits:
            self.hall.phone(name)
        self.hall.habits[name] = SAMPLES[habit]
        self.wait(then_s + STEP_S)

    @rule(name=names)
    def touch(self, name):
        if self.hall.habits.get(name) == {}:
            self.hall.phone(name, y=1)
            self.check()

    @rule(seconds=seconds)
    def wait(self, seconds):
        for _ in range(round(seconds / STEP_S)):
            self.hall.wait(STEP_S)
            self.check(STEP_S)

    @precondition(lambda self: self.hall.playing and self.hall.asks)
    @rule(finishers=st.integers(0, 3), twice=st.booleans(), then_s=seconds)
    def finish(self, finishers, twice, then_s):
        self.wait(STEP_S)
        for name in list(seated(self.before))[:finishers]:
            for _ in range(1 + twice):
                assert self.hall.give(name, 40 + ord(name)).ok
            self.played[name] += not self.before.round.final
            self.forget(name)
            status = self.hall.status(name)
            assert (status.prompt, status.result.seconds) == ("join", 40 + ord(name))
        self.check()
        results = self.hall.board.results.today
        assert Counter(each.name for each in results if not each.final) == +self.played
        self.hall.end_round()
        self.wait(then_s + STEP_S)

    @rule(name=names, removed=st.booleans())
    def remove(self, name, removed):
        if name in self.hall.habits:
            source = self.hall.pairing.phones[f"id-of-{name}"].phone.id
            assert self.hall.command("remove", source=source, removed=removed).ok
            (self.removed.add if removed else self.removed.discard)(name)
            self.forget(name)
            self.check()

    @rule()
    def call_the_final(self):
        self.hall.command("final", wanted=True)

    @rule()
    def restart_the_hub(self):
        self.hall.restart()
        self.hall.ask()
        self.ready_s = 0.0
        self.before = self.hall.board.snapshot(self.hall.now_ns)

    @precondition(lambda self: self.hall.playing)
    @rule()
    def lose_the_program(self):
        hall, players = self.hall, set() if self.before.round.final else {*seated(self.before)}
        hall.asks = False
        hall.wait(STEP_S)
        for _ in range(round(11 / STEP_S)):
            if hall.round:
                hall.wait(STEP_S)
        assert hall.round is None and players <= {*hall.queue(), *hall.seated()}, "somebody is stranded"
        hall.start_program()
        hall.wait(STEP_S)
        self.ahead, self.before = set(), hall.board.snapshot(hall.now_ns)

    def check(self, passed_s=0.0):
        before, after = self.before, self.hall.board.snapshot(self.hall.now_ns)
        self.before = after
        queue, seats = [each.name for each in after.queue], seated(after)
        assert not self.removed & {*queue, *seats} and not {*queue} & {*seats}
        self.check_places_are_kept(queue)
        if before.round.held and after.round.held and before.round.number == after.round.number:
            assert seats.items() <= seated(before).items(), "a seat changed hands in a round"
        if not (after.round.final or after.round.held):
            self.check_first_timers_go_first(before, after)
        is_ready = not after.round.held and any(seat.source and not seat.called for seat in after.seats)
        self.ready_s = self.ready_s + passed_s if is_ready else 0.0
        assert self.ready_s <= CALL_S * (FINAL_PATIENCE if after.round.final else 1) + STEP_S, "it is held up"
        for name in self.hall.habits.keys() - self.removed:
            status = self.hall.status(name)
            assert all(phrases[f"prompt.{status.prompt}"] for phrases in PHRASES)
            assert (status.seat, status.prompt == "join") == (seats.get(name), name not in {*queue, *seats})

    def check_places_are_kept(self, queue):
        assert [self.played[name] for name in queue] == sorted(self.played[name] for name in queue)
        self.ahead |= set(combinations(queue, 2))
        assert not self.ahead & set(combinations(reversed(queue), 2)), "somebody lost their place"

    def forget(self, name):
        self.ahead = {pair for pair in self.ahead if name not in pair}

    def check_first_timers_go_first(self, before, after):
        is_same = before.round.number == after.round.number
        called = seated(after).keys() - (seated(before).keys() if is_same else set())
        if any(self.played[name] for name in called):
            unanswered = [seat.name for seat in after.seats if seat.called and seat.name in seated(before)]
            uncalled = [it.name for it in after.queue if self.hall.status(it.name).prompt != "missed"]
            for name in {*unanswered, *uncalled} & {*self.known(before)}:
                assert self.played[name], f"{called} went before {name}"

    def known(self, snapshot):
        return [*seated(snapshot), *(each.name for each in snapshot.queue)]


TestRounds = Rounds.TestCase
TestRounds.settings = settings(max_examples=40, stateful_step_count=25)
