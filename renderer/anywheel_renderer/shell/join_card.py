"""The QR code that pairs a phone."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import moderngl
import numpy as np
import segno

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import ACCENT, MUTED, PANEL, WHITE, Hud, kept
from anywheel_renderer.graphics.mipmaps import add_mipmaps
from anywheel_renderer.phrases import say

_QUIET_MODULES = 3
_TEXELS = 8  # to a module, so that its edges are sharp at any size


class JoinCard:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._url = self._code = ""
        self.unreached = False
        """It has been on show for a while, and no phone has got through."""
        self._picture: moderngl.Texture | None = None

    def update(self, hub_info: Mapping[str, Any]) -> None:
        join = hub_info.get("join", {})
        url, self._code = join.get("url", ""), join.get("code", "")
        self.unreached = bool(join.get("unreached"))
        if url != self._url:
            self._url, self._picture = url, None
            self._gpu.context.gc()

    @staticmethod
    def height(width: float) -> float:
        return width * 1.36

    def draw(self, hud: Hud, x: float, y: float, width: float) -> None:
        """Nothing is drawn while there is no hub to join."""
        if not self._url:
            return
        _draw_words(hud, self._url, self._code, x, y, width)
        unit = width / 100
        hud.picture((x + 6 * unit, y + 20 * unit, 88 * unit, 88 * unit), self._texture())

    def _texture(self) -> moderngl.Texture:
        if self._picture is None:
            dark = np.pad(np.array(segno.make_qr(self._url).matrix, bool), _QUIET_MODULES)[::-1]
            pixels = np.where(dark, 0, 255).astype(np.uint8).repeat(_TEXELS, 0).repeat(_TEXELS, 1)
            self._picture = self._gpu.context.texture(pixels.shape, 3, pixels.repeat(3).tobytes())
            add_mipmaps(self._gpu, self._picture, 2)
        return self._picture


@kept
def _draw_words(hud: Hud, url: str, code: str, x: float, y: float, width: float) -> None:
    middle, unit = x + width / 2, width / 100
    hud.panel(x, y, width, JoinCard.height(width), (*PANEL[:3], 225), 5 * unit)
    hud.text(middle, y + 10 * unit, say("join.scan"), 9.5 * unit, WHITE, "centre", "display")
    hud.text(middle, y + 116 * unit, urlsplit(url).netloc, 8 * unit, MUTED, "centre")
    hud.text(middle, y + 127 * unit, say("join.code", code=code), 9.5 * unit, ACCENT, "centre")
