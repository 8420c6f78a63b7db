"""Sticks and buttons. Each follows one finger from where it lands until it lifts, wherever that is."""

import math
from typing import Any

from kivy.properties import BooleanProperty, ColorProperty, NumericProperty, StringProperty
from kivy.uix.label import Label
from kivy.uix.widget import Widget


class Touchable(Widget):
    is_down = BooleanProperty(False)

    _finger: Any = None

    def on_touch_down(self, touch: Any) -> bool:
        if self.disabled or self.is_down or touch.is_mouse_scrolling or not self.collide_point(*touch.pos):
            return False
        touch.grab(self)
        self._finger, self.is_down = touch, True
        self.follow(*touch.pos)
        return True

    def on_touch_move(self, touch: Any) -> None:
        if touch is self._finger and touch.grab_current is self:
            self.follow(*touch.pos)

    def on_touch_up(self, touch: Any) -> None:
        if touch is self._finger and touch.grab_current is self:
            self.let_go()

    def follow(self, x: float, y: float) -> None:
        """The finger is here now."""

    def let_go(self) -> None:
        """Forgets the finger, which does nothing more until it lands again."""
        self._finger, self.is_down = None, False


class Key(Touchable, Label):
    """A button that is held, or tapped. A finger that slides off before it lifts is no tap."""

    __events__ = ("on_tap",)

    def on_touch_up(self, touch: Any) -> None:
        is_tap = touch is self._finger and touch.grab_current is self and self.collide_point(*touch.pos)
        super().on_touch_up(touch)
        if is_tap:
            self.dispatch("on_tap")

    def on_tap(self) -> None:
        """Kivy wants a default handler."""


class Stick(Touchable):
    """One axis, from -1 to 1. All of its panel takes a touch, not only the knob."""

    upright = BooleanProperty(False)
    value = NumericProperty(0.0)
    radius = NumericProperty(1.0)
    reach = NumericProperty(1.0)  # from the centre to full travel, in pixels
    heading = StringProperty("")
    caption = StringProperty("")
    colour = ColorProperty()

    def follow(self, x: float, y: float) -> None:
        value = (y - self.center_y if self.upright else x - self.center_x) / max(self.reach, 1.0)
        if math.isfinite(value):
            self.value = max(-1.0, min(1.0, value))

    def let_go(self) -> None:
        super().let_go()
        self.value = 0.0
