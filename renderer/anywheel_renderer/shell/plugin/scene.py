"""The description that a plug-in's entry point names."""

import io
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps

from anywheel_plumbing.drafts import replace_file
from anywheel_plumbing.language import Phrases
from anywheel_protocol import KINDS
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.phrases import say
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.plugin.canvas import Canvas
from anywheel_renderer.shell.plugin.game import Game, SteppedGame
from anywheel_renderer.shell.plugin.words import Words, are_words, translate
from anywheel_renderer.shell.scene import Frame, View
from anywheel_renderer.shell.scene_catalogue import Run, SceneEntry, picture_file

_LONGEST_TITLE = 32
_LONGEST_LINE = 120
_TILE_PX = (480, 480)


@dataclass(frozen=True, kw_only=True)
class Scene(SceneEntry):
    title: Words
    game: Callable[[], Game]
    """Usually a subclass of `Game`. It is called at the start, and again for Esc."""
    draw: Callable[[Any, Canvas], None]
    """Is given the game and the canvas for each frame, and changes nothing in the game."""
    about: Words = ""
    keys: Mapping[str, Words] = field(default_factory=dict)
    """What buttons do, as in `{"left right": "Steer"}`. The help shows the keys bound to them."""
    devices: Mapping[str, Words] = field(default_factory=dict)
    """A line of help for each other kind of controller, such as `phone`."""
    picture: Path | None = None
    """For its tile."""

    def __post_init__(self) -> None:
        """The menu uses these outside any guard, so they are checked while the plug-in is imported."""
        for words in (self.title, self.about, *self.keys, *self.keys.values(), *self.devices.values()):
            if not are_words(words):
                raise TypeError(say("scene_plugin.bad_words", words=repr(words)))
        for kind in self.devices.keys() - set(KINDS):
            raise ValueError(say("scene_plugin.bad_device", kind=repr(kind), kinds=", ".join(KINDS)))
        object.__setattr__(self, "picture", Path(self.picture) if self.picture else None)

    def words(self, key: str, say: Phrases) -> str:
        if key in ("title", "name"):
            title = translate(self.title, say.language)[:_LONGEST_TITLE]
            return f"Anywheel: {title}" if key == "title" else title
        words = self.about if key == "about" else self.devices.get(key, "")
        return translate(words, say.language)[:_LONGEST_LINE]

    def prepare(self, name: str, shell: ShellOptions, spec: DriveSpec | None) -> Run:
        stepped = SteppedGame(name, self.game)
        tile = None if self.picture or shell.headless else picture_file(name)
        return partial(run, shell, stepped, lambda gpu, _: _CanvasView(gpu, self, stepped, tile))


class _CanvasView(View):
    def __init__(self, gpu: Gpu, scene: Scene, stepped: SteppedGame, tile: Path | None) -> None:
        """The first frame is kept in the file `tile`, for the menu."""
        self._gpu, self._tile = gpu, tile
        self._scene, self._stepped, self._canvas = scene, stepped, Canvas(gpu)

    def controls(self) -> Sequence[tuple[str, str]]:
        return [(buttons, translate(words)) for buttons, words in self._scene.keys.items()]

    def draw(self, frame: Frame) -> None:
        if self._tile:
            self._keep_picture(frame, self._tile)
            self._tile = None
        self._paint(frame, with_card=True)

    def _paint(self, frame: Frame, *, with_card: bool) -> None:
        self._canvas.begin(frame)
        self._scene.draw(self._stepped.game, self._canvas)
        self._canvas.end(with_card=with_card)

    def _keep_picture(self, frame: Frame, path: Path) -> None:
        self._paint(frame, with_card=False)
        frame.hud.flush()
        frame.target.resolve()
        self._gpu.fences.end_pass()
        drawn = Image.frombytes("RGB", frame.target.size, frame.target.resolved.read())
        drawn.thumbnail(_TILE_PX)
        encoded = io.BytesIO()
        ImageOps.flip(drawn).save(encoded, "PNG")
        with suppress(OSError):
            replace_file(path, encoded.getvalue())
