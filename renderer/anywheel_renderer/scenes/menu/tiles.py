"""The menu as a tree: a strip of tiles, each of which acts, or opens a row of further tiles above it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.menu.choices import CHOICES, DRIVES, Choice, Value
from anywheel_renderer.scenes.menu.setup import Setup

START = "start"


@dataclass(frozen=True)
class Tile:
    key: str
    """Unique in its row."""
    label: str
    caption: str = ""
    """Small, above the label: what the label is the value of."""
    about: str = ""
    picture: tuple[str, Value] | None = None
    ticked: bool = False
    """It is the option in force."""
    act: Callable[[], None] | None = None
    row: Sequence["Tile"] = ()
    is_button: bool = False
    """It stands apart from the strip, for the mouse and the keys only."""


def start_tile(setup: Setup, start: Callable[[], None]) -> Tile:
    return Tile(START, say("menu.drive" if setup.game in DRIVES else "menu.play"), act=start)


def group_tiles(setup: Setup) -> list[Tile]:
    tiles = []
    for group, members in groupby(setup.choices(), lambda choice: choice.group):
        choices = list(members)
        row = [_choice_tile(setup, choice) for choice in choices]
        label, caption = _summary(setup, choices[0]), say(f"menu.group.{group}")
        if group == "world":
            worlds, ours = row[0].row, len(CHOICES["world"].options)
            row = [*worlds[:ours], row[1], *worlds[ours:]]
        elif group == "conditions" and setup["weather"] != "clear":
            label = f"{label} \u00b7 {row[1].label}"
        elif len(row) == 1 and row[0].row and row[0].key != "players":  # more players bring more choices
            label, caption, row = row[0].label, row[0].caption, list(row[0].row)
        tiles.append(Tile(group, label, caption, row=row))
    return tiles


def _summary(setup: Setup, first: Choice) -> str:
    """What the strip says of a group."""
    value = setup[first.key]
    phrases = (f"menu.summary.{first.key}.{value}".lower(), f"menu.summary.{first.key}.other")
    label = first.label(value, say)
    return next((say(phrase, value=label) for phrase in phrases if phrase in say), label)


def _choice_tile(setup: Setup, choice: Choice) -> Tile:
    key, value, about = choice.key, setup[choice.key], say.get(f"menu.about.{choice.key}", "")
    row = [_option_tile(setup, choice, option, about) for option in choice.options]
    if key == "map":
        about = about if row else say("menu.about.no_map")
        return Tile(key, choice.name(say), "", about, ("map", None), act=setup.look_for_maps, row=row)
    if choice.options == (True, False):
        flip = partial(setup.choose, key, not value)
        return Tile(key, choice.label(value, say), choice.name(say), about, act=flip)
    return Tile(key, choice.label(value, say), choice.name(say), about, row=row)


def _option_tile(setup: Setup, choice: Choice, option: Value, about: str) -> Tile:
    pictured = setup["car"] if option is None and choice.pictures == "car" else option
    return Tile(
        f"={option}",
        choice.label(option, say),
        about=choice.about(option, say) or about,
        picture=(choice.pictures, pictured) if choice.pictures else None,
        ticked=option == setup["world" if choice.key == "map" else choice.key],
        act=partial(setup.choose, choice.key, option),
    )
