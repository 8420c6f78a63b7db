"""Moves between the screens, and passes the window's and the system's events on."""

from pathlib import Path
from time import perf_counter
from typing import Any

from kivy.app import App
from kivy.clock import Clock
from kivy.core.window import Window
from kivy.factory import Factory
from kivy.lang import Builder
from kivy.properties import BooleanProperty, DictProperty, NumericProperty
from kivy.uix.floatlayout import FloatLayout

from anywheel_phone.address import HubAddress, is_code, parse_address
from anywheel_phone.link import NEEDS_THE_PERSON
from anywheel_phone.remote import Remote
from anywheel_phone.ui import palette
from anywheel_phone.ui.driving_screen import DrivingScreen
from anywheel_phone.ui.pairing_screen import PairingScreen
from anywheel_phone.ui.result_screen import ResultScreen
from anywheel_phone.ui.touchables import Touchable
from anywheel_phone.wording import Wording

_LAYOUT_UNITS = (160, 80)  # the least that the screens need, across and up
_BACKSPACE, _TAB, _BACK, _ENTERS = 8, 9, 27, (13, 271)  # Android's back button comes as Esc


class PhoneApp(App):
    title = "Anywheel phone"
    unit = NumericProperty(5.0)  # every size is a multiple of this, so any screen gets the same layout
    words = DictProperty()
    tilt_steers = BooleanProperty(False)

    def __init__(self, remote: Remote, hub: HubAddress | None = None, code: str = "", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.remote = remote
        self._speak(remote.memory.language or remote.device.language)
        address = str(hub) if hub else remote.memory.hub
        self._first_hub = (address, code or (remote.memory.code if address == remote.memory.hub else ""))
        self._quarter_turns = remote.device.quarter_turns()

    def build(self) -> Any:
        for name in ("parts", "pairing_screen", "driving_screen", "result_screen"):
            Builder.load_file(str(Path(__file__).with_name(f"{name}.kv")))
        self.pairing, self.driving, self.result = PairingScreen(), DrivingScreen(), ResultScreen()
        self.levelling = Factory.LevellingScreen()
        return FloatLayout()

    def on_start(self) -> None:
        Window.clearcolor = palette.BACKGROUND
        Window.bind(
            size=self._fit, focus=self._on_focus, on_key_down=self._on_key, on_textinput=self._on_text
        )
        self._fit()
        self._show(self.pairing)
        self.pairing.address, self.pairing.code = self._first_hub
        self.pairing.typing_code = bool(self.pairing.address)
        if all(self._first_hub):
            self.connect()
        Clock.schedule_interval(self._step, 0)

    def on_pause(self) -> bool:
        self._let_go()
        self.remote.pause(True)
        return True

    def on_resume(self) -> None:
        self.remote.pause(False)

    def open_settings(self, *_: object) -> bool:
        """Keeps F1 and the menu key from opening Kivy's own settings."""
        return False

    def connect(self) -> None:
        pairing = self.pairing
        hub = parse_address(pairing.address)
        if hub is None:
            pairing.problem, pairing.typing_code = "bad_address", False
        elif not is_code(pairing.code):
            pairing.problem, pairing.typing_code = "bad_code", True
        else:
            pairing.problem = ""
            self.remote.connect(hub, pairing.code)
            self._show(self.driving)

    def leave_hub(self) -> None:
        self.remote.disconnect()
        self._show(self.pairing)

    def switch_language(self) -> None:
        self._speak("en" if self._say.language == "es" else "es")
        self.remote.memory.language = self._say.language
        self.remote.save()

    def switch_tilt(self) -> None:
        if self.tilt_steers:
            self.use_stick()
        else:
            self.levelling.problem = "" if self.remote.device.sense(True) else "no_sensor"
            self._show(self.levelling)

    def use_tilt(self) -> None:
        if self.remote.tilt.set_level():
            self._steer_by_tilt(True)
        else:
            self.levelling.problem = "no_readings"

    def use_stick(self) -> None:
        self._steer_by_tilt(False)

    def _steer_by_tilt(self, wanted: bool) -> None:
        self.remote.steer_by_tilt(wanted)
        self.tilt_steers = self.remote.tilt_steers
        self._show(self.driving)

    def _speak(self, language: str) -> None:
        self._say = Wording(language)
        self.words = self._say.phrases

    def _show(self, screen: Any) -> None:
        self.remote.controls.busy = screen is self.levelling
        self._let_go()
        self.root.clear_widgets()
        self.root.add_widget(screen)
        self.screen = screen

    def _let_go(self) -> None:
        for widget in self.root.walk():
            if isinstance(widget, Touchable):
                widget.let_go()
        self.remote.send_rest()

    def _step(self, _: float) -> None:
        remote = self.remote
        turns, self._quarter_turns = self._quarter_turns, remote.device.quarter_turns()
        if turns != self._quarter_turns:  # half a turn changes no size, but moves the sticks from the thumbs
            self._let_go()
        remote.step()
        if remote.link is None:
            self.pairing.show_hubs(remote.finder.search(perf_counter()))
        elif remote.link.state in NEEDS_THE_PERSON:
            self.pairing.problem, self.pairing.code = str(remote.link.state), ""
            self.pairing.typing_code = True
            self.leave_hub()
        elif self.screen is self.levelling:
            self.levelling.steer = remote.tilt.steer
        elif remote.question.result:
            self.result.show(remote.question.result, self._say, listening=remote.question.listening)
            if self.screen is not self.result:
                self._show(self.result)
        elif self.screen is self.result:
            self._show(self.driving)
        else:
            self.driving.show(remote.link, self.pairing.address, self._say)
            if self.tilt_steers:
                self.driving.ids.steer.value = remote.tilt.steer

    def _fit(self, *_: object) -> None:
        self.unit = max(1.0, min(Window.width / _LAYOUT_UNITS[0], Window.height / _LAYOUT_UNITS[1]))
        self._let_go()

    def _on_focus(self, _: object, focused: bool) -> None:
        if not focused:
            self._let_go()

    def _on_text(self, _: object, text: str) -> None:
        if self.screen is self.pairing:
            self.pairing.write(text)

    def _on_key(self, _: object, key: int, *__: object) -> bool:
        """True keeps a key from Kivy, which hides the app on Back. A thumb at the screen's edge sends one."""
        if self.screen is not self.pairing:
            if self.screen is self.levelling and key == _BACK:
                self.use_stick()
            return key == _BACK
        if key == _BACKSPACE:
            self.pairing.delete()
        elif key == _TAB:
            self.pairing.typing_code = not self.pairing.typing_code
        elif key in _ENTERS:
            self.connect()
        return False
