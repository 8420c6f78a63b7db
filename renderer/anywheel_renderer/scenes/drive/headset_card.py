"""A mode's card in a headset. It hangs beyond the bonnet, where the eyes already are."""

from anywheel_renderer.drive.display import Card
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.models import Item
from anywheel_renderer.graphics.panel import Panel
from anywheel_renderer.scenes.drive.card import BADGE_POINTS, CARD_POINTS, paint, points_of

_AHEAD_M = 3.0
_POINT_M = 0.003
_RISES_M = {CARD_POINTS: 0.16, BADGE_POINTS: 0.33}  # a badge leaves the road in view


class HeadsetCard:
    def __init__(self, gpu: Gpu, eye: Vec3) -> None:
        x, y, z = eye
        self._panels = {
            (width, height): Panel(
                gpu,
                looking((x + _AHEAD_M, y, z + rise_m), (x + _AHEAD_M + 1, y, z + rise_m)),
                (width * _POINT_M, height * _POINT_M),
                width * 3 // 2,
            )
            for (width, height), rise_m in _RISES_M.items()
        }
        self._painted: Card | None = None

    def item(self, hud: Hud, card: Card, to_world: Array) -> Item:
        """This may leave another framebuffer in use."""
        panel = self._panels[points_of(card)]
        if card != self._painted:
            self._painted = card
            with panel.repaint(hud, points_of(card)):
                paint(hud, card, 0, 0, radius=0)
        return panel.item(to_world)
