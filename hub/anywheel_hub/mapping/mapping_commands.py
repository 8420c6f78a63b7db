"""The commands that learn, set and forget mappings. No I/O, and no clock."""

from dataclasses import dataclass
from typing import Any, Literal
from weakref import WeakKeyDictionary

import msgspec
from msgspec import Struct, structs

from anywheel_hub.commands import Call, Commands, Result
from anywheel_hub.mapping.controls import Channels, Mapping
from anywheel_hub.mapping.learning import Learning
from anywheel_hub.refusals import Refusal
from anywheel_hub.settings_file import SettingsFile, Whole
from anywheel_hub.sources.source import Source
from anywheel_hub.switchboard import Switchboard
from anywheel_plumbing.typed_values import to_struct

ABANDONED_NS = 300_000_000_000


class LearnArgs(Struct):
    action: Literal["start", "next", "choose", "skip", "drop", "back", "finish", "cancel"]
    source: str | None = None
    step: str | None = None  # the one that the caller shows, so that a double click confirms only that
    channel: str | None = None


class SetArgs(Struct):
    source: str
    mapping: Mapping | None


@dataclass
class Lesson:
    """The device that is being learnt."""

    source: Source
    learning: Learning
    stepped_ns: int


class MappingCommands:
    """Adds its commands to `commands`, and `mappings` and `learning` to `info`."""

    def __init__(self, commands: Commands, board: Switchboard, file: SettingsFile) -> None:
        self._commands, self._board, self._file = commands, board, file
        self._lesson: Lesson | None = None
        self._learnt = 0
        # Most OSC programs send a control only when it moves, and so are silent while a pose is held.
        self._heard: WeakKeyDictionary[Source, Channels] = WeakKeyDictionary()
        commands.handlers |= {"learn_mapping": self._learn, "set_mapping": self._set}
        commands.info_fields |= {
            "mappings": lambda: msgspec.to_builtins(board.settings.mapping),
            "learning": self._progress,
            "last_channels": lambda: {it.id: last for it, last in self._heard.items() if not it.channels},
            "mappings_learnt": lambda: self._learnt,
        }
        board.after_sample.append(self._observe)

    def tick(self, now_ns: int) -> None:
        if lesson := self._lesson:
            is_gone = self._board.sources.get(lesson.source.id) is not lesson.source
            if is_gone or now_ns - lesson.stepped_ns > ABANDONED_NS:
                self._end()
            else:
                self._observe(lesson.source, None, now_ns)

    def _observe(self, source: Source, _message: object, now_ns: int) -> None:
        if source.channels:
            self._heard[source] = source.channels
        if (lesson := self._lesson) and lesson.source is source:
            lesson.learning.observe(self._heard[source], now_ns)
            if lesson.learning.step is None:
                self._finish(lesson)

    def _learn(self, call: Call) -> Result:
        args, lesson = to_struct(call.args, LearnArgs), self._lesson
        if args.action == "cancel":
            self._end()
        elif args.action == "start":
            self._start(self._commands.source(args.source or ""), call.now_ns)
        elif lesson is None:
            raise Refusal("not_learning", "No mapping is being learnt. Start it again.")
        elif args.step in (None, lesson.learning.step):
            lesson.stepped_ns = call.now_ns
            self._step(lesson, args, call.now_ns)
        return {"learning": self._progress()}

    def _start(self, source: Source, now_ns: int) -> None:
        if source not in self._heard:
            text = f"{source.id} has sent no channels. Have it send named values, such as wheel:512."
            raise Refusal("no_channels", text, name=source.name)
        self._end()
        earlier = self._board.settings.mapping.get(source.id, Mapping())
        self._lesson, source.is_resting = Lesson(source, Learning(earlier), now_ns), True
        self._observe(source, None, now_ns)

    def _step(self, lesson: Lesson, args: LearnArgs, now_ns: int) -> None:
        learning = lesson.learning
        if args.action == "back":
            learning.back()
        elif args.action == "next" or (args.action == "finish" and learning.has_tap):
            learning.confirm(now_ns)
        elif learning.step == "rest":
            raise Refusal("rest_first", "The pose at rest comes first, and cannot be left out.")
        elif args.action == "choose":
            learning.choose(args.channel)
        elif args.action != "finish":
            learning.skip(drop=args.action == "drop")
        if args.action == "finish" or learning.step is None:
            self._finish(lesson)

    def _finish(self, lesson: Lesson) -> None:
        self._end()
        self._store(lesson.source.id, lesson.learning.mapping)
        self._learnt += 1

    def _end(self) -> None:
        if self._lesson:
            self._lesson.source.is_resting, self._lesson = False, None

    def _set(self, call: Call) -> Result:
        args = to_struct(call.args, SetArgs)
        if args.source not in self._board.settings.mapping:
            self._commands.source(args.source)
        if self._lesson and self._lesson.source.id == args.source:
            self._end()
        return {"source": args.source, "mapping": self._store(args.source, args.mapping or Mapping())}

    def _store(self, source_id: str, mapping: Mapping) -> dict[str, Any] | None:
        """An empty mapping is forgotten."""
        board = self._board
        mappings = board.settings.mapping | {source_id: mapping}
        if not mapping.travels():
            del mappings[source_id]
        board.configure(structs.replace(board.settings, mapping=mappings))
        saved: dict[str, Any] | None = msgspec.to_builtins(mappings.get(source_id))
        self._file.save("mapping", {source_id: Whole(saved)})
        return saved

    def _progress(self) -> dict[str, Any] | None:
        if self._lesson is None:
            return None
        learning = self._lesson.learning
        guess, problem = learning.guess(), learning.problem
        return {
            "source": self._lesson.source.id,
            "step": learning.step,
            "measuring": learning.is_measuring,
            "guess": guess and {"channel": guess.channel, "rest": guess.rest.value, "held": guess.held.value},
            "chosen": learning.chosen,
            "problem": problem and {"key": problem.key, "values": problem.values},
            "mapping": msgspec.to_builtins(learning.mapping),
        }
