"""The day's results, and the board that is made of them. No I/O, and no clock."""

from collections import Counter
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from anywheel_protocol.round_messages import Seconds, Standing

NEW_DAY_AFTER_S = 8 * 3600
MOST_RESULTS = 5000


class Result(Struct, frozen=True, omit_defaults=True):
    player: str
    name: str
    short_name: str
    kind: str
    contest: str
    at_s: Annotated[float, Meta(ge=0, le=1e10)]  # since 1970
    seconds: Seconds | None = None
    round: int = 0  # 0 outside a round
    final: bool = False
    place: int | None = None
    of: int | None = None
    marks: tuple[str, ...] = ()

    def standing(self) -> Standing:
        return Standing(self.player, self.name, self.short_name, self.kind, self.seconds or 0.0, self.marks)


class Results(Struct, frozen=True, dict=True):
    """It is also the file's format. It never changes, so what is worked out from it is worked out once."""

    version: Literal[1] = 1
    today: tuple[Result, ...] = ()
    earlier: tuple[Result, ...] = ()  # the last day before this one that had any
    hidden_names: frozenset[str] = frozenset()  # the players whose nickname the host removed
    contest: str = ""  # the one that is shown
    automatic_finals: bool = True
    last_round: int = 0
    last_final: int = 0  # the round's number, even if nobody came to it

    def with_result(self, result: Result) -> "Results":
        today = (*self.today, result)[-MOST_RESULTS:]
        return replace(self, today=today, contest=result.contest)

    def with_name(self, player: str, name: str) -> "Results":
        def renamed(results: tuple[Result, ...]) -> tuple[Result, ...]:
            return tuple(replace(each, name=name) if each.player == player else each for each in results)

        if all(each.name == name for each in (*self.today, *self.earlier) if each.player == player):
            return self
        return replace(self, today=renamed(self.today), earlier=renamed(self.earlier))

    def new_day(self) -> "Results":
        return replace(self, today=(), earlier=self.today or self.earlier)

    def as_of(self, now_s: float) -> "Results":
        """A night without results begins a new day."""
        return self.new_day() if self.today and now_s - self.today[-1].at_s > NEW_DAY_AFTER_S else self

    @cached_property
    def ranking(self) -> list[Result]:
        return ranking(self.today, self.contest)

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {each.player: rank for rank, each in enumerate(self.ranking, 1)}

    @cached_property
    def latest(self) -> dict[str, Result]:
        """Each player's last result in a round."""
        return {each.player: each for each in self.today if each.round}

    @cached_property
    def rounds_played(self) -> Counter[str]:
        """By player, without the finals."""
        return Counter(each.player for each in self.today if each.round and not each.final)

    @cached_property
    def round_count(self) -> int:
        return len({each.round for each in self.today if each.round and not each.final})

    @cached_property
    def since_final(self) -> list[Result]:
        return [each for each in self.today if each.round > self.last_final and each.contest == self.contest]

    @cached_property
    def newcomers(self) -> int:
        """How many have played their first round since the last final."""
        before = {each.player for each in self.today if 0 < each.round <= self.last_final}
        return len({each.player for each in self.since_final} - before)

    @cached_property
    def champion(self) -> Result | None:
        """The first home in the last final that somebody finished."""
        finishers = [each for each in self.today if each.final and each.seconds is not None]
        finishers = [each for each in finishers if each.contest == self.contest]
        return min(finishers, key=lambda each: (-each.round, each.place or 0, each.seconds), default=None)


def ranking(results: tuple[Result, ...], contest: str) -> list[Result]:
    """Each player's best, the fastest first. Of two equal times, the earlier is ahead."""
    timed = [each for each in results if each.contest == contest and each.seconds is not None]
    best: dict[str, Result] = {}
    for each in sorted(timed, key=lambda each: each.seconds or 0.0):
        best.setdefault(each.player, each)
    return list(best.values())
