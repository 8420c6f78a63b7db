"""Reads a scenario's TOML file, and names every mistake that it finds."""

import difflib
import random
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct

from anywheel_plumbing.python_files import load_python
from anywheel_plumbing.text import printable
from anywheel_plumbing.toml_files import load_toml
from anywheel_plumbing.typed_values import plain_word, to_struct
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.scenarios import cues, moves, toml_tables
from anywheel_renderer.drive.scenarios.actor import STEP_S
from anywheel_renderer.drive.scenarios.formulas import Formulas
from anywheel_renderer.drive.scenarios.loading import seed_of
from anywheel_renderer.drive.scenarios.model import (
    AT_ONCE,
    PARTICIPANT,
    Action,
    Condition,
    Driving,
    Element,
    Entity,
    Scenario,
    Trigger,
    Wait,
)
from anywheel_renderer.drive.scenarios.places import RoutePlace
from anywheel_renderer.drive.scenarios.state import MOST_ACTORS
from anywheel_renderer.drive.scenarios.toml_options import chosen_options
from anywheel_renderer.drive.scenarios.toml_tables import COLOURS, ActorTable, EventTable, ScenarioFile, Table
from anywheel_renderer.drive.scenarios.triggers import TRIGGERS, AllDone
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.body import COLOUR, BodySpec
from anywheel_renderer.world.catalogue import is_built_in
from anywheel_renderer.world.vehicle_kinds import KINDS

T = TypeVar("T", Trigger, Action)
S = TypeVar("S", bound=Struct)

_MOST_EVENTS, _MOST_MISTAKES = 1000, 10
_LAST_S = 3.0  # from the last event to the end
_NAME = re.compile(r"\w[\w-]{0,39}")
_ACTOR_KEYS = ("actor", "ahead_of", "relative_to", "hazard")
_SIZES_M = {kind.name: (kind.length_m, kind.width_m, kind.height_m) for kind in KINDS}
_SIZES_M |= {"person": (0.5, 0.5, 1.75), "lights": (0.1, 0.1, 6.0)}
_OTHER_NAMES = {"time_to_collision": "ttc", "follow_path": "path", "ego": "participant"}
_PAINTS = ("silver", "blue", "white", "red", "grey", "green", "black")


def read(path: Path, spec: DriveSpec) -> Scenario:
    table = {plain_word(key): value for key, value in load_toml(path, dict[str, Any]).items()}
    try:
        return _Reader(path, table, spec).scenario()
    except UserError as error:
        raise UserError("\n".join(f"{path}: {line}" for line in str(error).split("\n"))) from None
    except RecursionError:
        raise UserError(say("scenario.too_deep", path=path)) from None


class _Reader:
    def __init__(self, path: Path, table: Table, spec: DriveSpec) -> None:
        if isinstance(version := table.get("version"), int) and version > toml_tables.VERSION:
            raise UserError(say("scenario.later_version", version=version, ours=toml_tables.VERSION))
        later: Table = {key: table.pop(key) for key in ("options", "actors", "events") if key in table}
        declared = to_struct(later | {"version": 1}, ScenarioFile).options
        self._path, self._options = path, chosen_options(declared, spec.task_options)
        self._formulas = Formulas(self._options, random.Random(seed_of(spec)))
        self._file = to_struct(self._formulas.fill(table) | later, ScenarioFile)
        self._extensions = tuple((path.parent / name).resolve() for name in self._file.extensions)
        added = [it for file in self._extensions for it in vars(load_python(file)).values()]
        self._triggers = _by_name(TRIGGERS, added, Trigger, "holds")
        self._actions = _by_name((*moves.MOVES, *cues.CUES), added, Action, "perform")
        self._mistakes: list[str] = []
        self._actor_names = ["participant"]
        self._event_names: list[str] = []

    def scenario(self) -> Scenario:
        file, own = self._file, self._file.participant
        actors = [it for name, table in file.actors.items() for it in self._copies("actors", name, table)]
        events = [
            it for number, table in enumerate(file.events, 1) for it in self._event_copies(number, table)
        ]
        if len(actors) > MOST_ACTORS or len(events) > _MOST_EVENTS:
            raise UserError(say("scenario.too_many", actors=MOST_ACTORS, events=_MOST_EVENTS))
        self._note_names("actors", actors, self._actor_names)
        self._note_names("events", events, self._event_names)
        body = BodySpec()
        entities = [Entity(PARTICIPANT, "saloon", (body.length_m, body.width_m, body.height_m))]
        init, elements = self._first_actions(), []
        end: tuple[Condition, ...] = (Condition(AllDone(), _LAST_S),)
        for name, table in actors:
            with self._in(f"actors.{name}"):
                actor = self._checked(to_struct(table, ActorTable))
                entities.append(_entity(name, actor, len(entities)))
                init += _entrance(name, actor)
        for name, table in events:
            with self._in(f"events.{name}"):
                elements.append(self._event(to_struct(table | {"name": name}, EventTable)))
        with self._in("end"):
            end = self._conditions(file.end, "end") or end
        if not (events or file.end):
            self._mistakes.append(say("scenario.no_events"))
        if self._mistakes:
            raise UserError("\n".join(self._mistakes[:_MOST_MISTAKES]))
        return Scenario(
            title=file.title,
            world=file.world if is_built_in(file.world) else str(self._world_file(file.world)),
            entities=(*entities,),
            init=(*init, Wait((STEP_S,)), moves.Speed("participant", own.kmh)),  # for a scripted participant
            storyboard=Element("storyboard", "storyboard", stop=(end,), children=(*elements,)),
            instructions=" ".join(file.instructions.split()),
            at=file.at,
            driving=Driving(own.kmh, own.hold_speed, own.take_over_deg, own.take_over_brake),
            time_limit_s=file.time_limit_s,
            changes_weather=any(isinstance(it, cues.Weather) for event in elements for it in event.actions),
            extensions=self._extensions,
            options=self._options,
        )

    def _world_file(self, name: str) -> Path | str:
        """A name with no suffix is left for the catalogue, which lists the worlds that there are."""
        return (self._path.parent / Path(name).expanduser()).resolve() if Path(name).suffix else name

    @contextmanager
    def _in(self, part: str) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            if not any(f": {error}" in it for it in self._mistakes):  # each copy has the same one
                self._mistakes.append(f"{printable(part, 60)}: {self._with_hint(error)}")

    def _with_hint(self, error: UserError) -> str:
        """An option's name in quotes, where a number belongs, was meant as a formula."""
        meant = [name for name in self._options if repr(name) in str(error)]
        return f"{error} {say('scenario.not_a_formula', name=meant[0])}" if meant else str(error)

    def _event_copies(self, number: int, table: Table) -> list[tuple[str, Table]]:
        table = {plain_word(key): value for key, value in table.items()}
        return self._copies("events", str(table.pop("name", f"event{number}")), table)

    def _copies(self, part: str, name: str, table: Table) -> list[tuple[str, Table]]:
        """Each is named with its number, which its formulas know as `n`."""
        table = {plain_word(key): value for key, value in table.items()}
        with self._in(f"{part}.{name}"):
            if "copies" not in table:
                return [(name, self._formulas.fill(table))]
            count = to_struct(self._formulas.fill({"copies": table.pop("copies")}), toml_tables.Copies).copies
            return [(f"{name}{n}", self._formulas.given(n=n).fill(table)) for n in range(1, count + 1)]
        raise UserError("\n".join(self._mistakes))  # or all that name it would seem mistaken too

    def _note_names(self, part: str, tables: list[tuple[str, Table]], names: list[str]) -> None:
        for name, _ in tables:
            with self._in(f"{part}.{name}"):
                if not _NAME.fullmatch(name):
                    raise UserError(say("scenario.bad_name"))
                if name in names or name == PARTICIPANT:
                    raise UserError(say("scenario.name_twice", name=name))
            names.append(name)

    def _first_actions(self) -> list[Action]:
        file, own = self._file, self._file.participant
        place = RoutePlace(at_m=own.at_m, lane=own.lane, offset_m=own.offset_m)
        return [
            moves.Appear("participant", place, own.kmh if own.start_kmh is None else own.start_kmh),
            cues.Automation(own.automation),
            cues.Weather(file.time, file.weather, file.visibility_m),
        ]

    def _event(self, event: EventTable) -> Element:
        if self._checked(event).hazard == "participant":
            raise UserError(say("scenario.own_hazard"))
        needed, any_of = self._conditions(event.when, "when"), self._conditions(event.when_any, "when_any")
        return Element(
            event.name,
            start=tuple((*needed, it) for it in any_of) or ((needed,) if needed else AT_ONCE),
            stop=tuple((it,) for it in self._conditions(event.until, "until")),
            actions=tuple(self._made(it, "action", self._actions, "do") for it in event.do),
            times=event.repeat,
            hazard=event.hazard,
            measured_s=event.measured_s,
        )

    def _conditions(self, tables: list[Table], key: str) -> tuple[Condition, ...]:
        conditions = []
        for table in tables:
            own = {name: value for name, value in table.items() if plain_word(name) != "delay_s"}
            delay = to_struct({name: table[name] for name in table if name not in own}, toml_tables.Delay)
            conditions.append(Condition(self._made(own, "trigger", self._triggers, key), delay.delay_s))
        return (*conditions,)

    def _made(self, table: Table, tag: str, kinds: dict[str, type[T]], key: str) -> T:
        table = {plain_word(name): value for name, value in table.items()}
        if tag not in table:
            raise UserError(say("scenario.no_tag", key=key, tag=tag, known=", ".join(kinds)))
        name = plain_word(table.pop(tag))
        _must_be_among(kinds, name, tag)
        try:
            return self._checked(to_struct(table, kinds[name]))
        except UserError as error:
            raise UserError(f"{tag} {name}: {error}") from None

    def _checked(self, made: S) -> S:
        """Every actor and event that it names must exist. That holds for a Python file's classes too."""
        for key in made.__struct_fields__:
            value = getattr(made, key)
            if isinstance(value, str) and key in _ACTOR_KEYS:
                _must_be_among(self._actor_names, value, "actor")
            elif isinstance(value, str) and key == "event":
                _must_be_among(self._event_names, value, "event")
            for part in value if isinstance(value, tuple) else (value,):
                if isinstance(part, Struct):
                    self._checked(part)
        return made


def name_of(kind: type) -> str:
    """As a file names a trigger or an action."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", kind.__name__).lower()


def _by_name(
    own: Iterable[type[T]], added: Iterable[object], base: type[T], method: str
) -> dict[str, type[T]]:
    """`added` is all that the scenario's Python files define or import."""
    kinds: dict[str, type[T]] = {name_of(kind): kind for kind in own}
    for kind in added:
        if isinstance(kind, type) and issubclass(kind, base) and kind not in (base, *kinds.values()):
            if getattr(kind, method) is getattr(base, method):
                raise UserError(say("scenario.no_method", name=kind.__name__, method=method))
            if kinds.setdefault(name_of(kind), kind) is not kind:
                raise UserError(say("scenario.name_twice", name=name_of(kind)))
    return kinds


def _must_be_among(known: Iterable[str], name: str, what: str) -> None:
    if name not in (known := list(known)):
        meant = _OTHER_NAMES.get(name.lower(), name.lower())
        guess = [say("scenario.guess", name=it) for it in difflib.get_close_matches(meant, known, n=1)]
        listed = printable(", ".join(known), 300)
        raise UserError(
            say(f"scenario.no_{what}", name=printable(name, 60), guess="".join(guess), known=listed)
        )


def _entity(name: str, actor: ActorTable, number: int) -> Entity:
    colour = (actor.colour or _PAINTS[(number - 1) % len(_PAINTS)]).strip().lower().replace("gray", "grey")
    if colour not in COLOURS and not re.match(COLOUR, colour):
        raise UserError(say("scenario.bad_colour", colour=printable(colour, 40), known=", ".join(COLOURS)))
    length_m, width_m, height_m = _SIZES_M[actor.kind]
    size_m = actor.length_m or length_m, actor.width_m or width_m, actor.height_m or height_m
    return Entity(name, actor.kind, size_m, COLOURS.get(colour, colour))


def _entrance(name: str, actor: ActorTable) -> list[Action]:
    if (actor.at_m, actor.gap_m, actor.gap_s) == (None, None, None) and not actor.hidden:
        raise UserError(say("scenario.no_place"))
    actions: list[Action] = [moves.Appear(name, actor, actor.kmh)]
    actions += [moves.Disappear(name)] if actor.hidden else []
    return actions + ([cues.Signal(name, actor.show)] if actor.show else [])
