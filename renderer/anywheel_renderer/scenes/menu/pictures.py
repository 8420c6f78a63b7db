"""The tiles' pictures. Ours come from `scripts/menu_pictures.py`; a user's map gets one when it is shown."""

import io
import zlib
from contextlib import suppress
from pathlib import Path

import moderngl
from PIL import Image, ImageOps

from anywheel_plumbing.drafts import replace_file
from anywheel_plumbing.folders import cache_folder
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.mipmaps import add_mipmaps
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.menu.choices import CHOICES, Value
from anywheel_renderer.shell import scene_catalogue

FOLDER = Path(__file__).with_name("thumbnails")
SIZE_PX = (480, 270)
_UNREADABLE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)


def picture_file(key: str, value: Value) -> Path:
    if key == "game" and value in scene_catalogue.installed().plugins:
        return scene_catalogue.picture_file(str(value))
    if key in CHOICES and value in CHOICES[key].options:
        return FOLDER / f"{key}-{value}.jpg"
    return cache_folder() / "pictures" / f"{key}-{zlib.crc32(ascii(value).encode()):08x}.jpg"


def save_picture(path: Path, picture: Image.Image) -> None:
    encoded = io.BytesIO()
    ImageOps.fit(picture, SIZE_PX, Image.Resampling.LANCZOS).save(encoded, "JPEG", quality=78, optimize=True)
    replace_file(path, encoded.getvalue())


class Pictures:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._textures: dict[tuple[str, Value], moderngl.Texture | None] = {}

    def get(self, key: str, value: Value) -> moderngl.Texture | None:
        if (key, value) not in self._textures:
            self._textures[key, value] = None
            with suppress(*_UNREADABLE), Image.open(picture_file(key, value)) as found:
                picture = ImageOps.fit(found.convert("RGB"), SIZE_PX)  # a plug-in's may have any size
                pixels = ImageOps.flip(picture).tobytes()
                texture = self._textures[key, value] = self._gpu.context.texture(picture.size, 3, pixels)
                texture.repeat_x = texture.repeat_y = False
                add_mipmaps(self._gpu, texture, 2)
        return self._textures[key, value]

    def take(self, key: str, value: Value, target: Target) -> None:
        """Keep what has just been drawn as the picture of a user's file."""
        if value not in CHOICES[key].options:
            target.resolve()
            self._gpu.fences.end_pass()
            drawn = ImageOps.flip(Image.frombytes("RGB", target.size, target.resolved.read()))
            with suppress(OSError):
                save_picture(picture_file(key, value), drawn)
            self._textures.pop((key, value), None)
