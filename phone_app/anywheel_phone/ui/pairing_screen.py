"""Choosing a hub and typing its code, on a keypad of our own: Android's would cover a landscape screen."""

from kivy.factory import Factory
from kivy.properties import BooleanProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

from anywheel_phone.address import LONGEST_CODE, HubAddress

_HUBS_SHOWN = 3
_LONGEST_ADDRESS = 80


class PairingScreen(BoxLayout):
    address = StringProperty("")
    code = StringProperty("")
    typing_code = BooleanProperty(False)
    problem = StringProperty("")  # a phrase's key

    _hubs: dict[HubAddress, str] | None = None

    def on_kv_post(self, _: object) -> None:
        for character in "123456789.0:":
            key = Factory.DigitKey(text=character)
            key.bind(on_tap=lambda tapped: self.write(tapped.text))
            self.ids.keypad.add_widget(key)

    def write(self, text: str) -> None:
        self.problem = ""
        if self.typing_code:
            self.code = (self.code + "".join(c for c in text if c in "0123456789"))[:LONGEST_CODE]
        else:
            self.address = (self.address + text.strip())[:_LONGEST_ADDRESS]

    def delete(self) -> None:
        if self.typing_code:
            self.code = self.code[:-1]
        else:
            self.address = self.address[:-1]

    def choose(self, address: str) -> None:
        if address != self.address:
            self.address, self.code = address, ""
        self.typing_code, self.problem = True, ""

    def show_hubs(self, hubs: dict[HubAddress, str]) -> None:
        if hubs == self._hubs:
            return
        self._hubs = hubs
        self.ids.hubs.clear_widgets()
        for hub, name in list(hubs.items())[:_HUBS_SHOWN]:
            card = Factory.HubCard()
            card.name, card.address = name, str(hub)
            card.bind(on_tap=lambda tapped: self.choose(tapped.address))
            self.ids.hubs.add_widget(card)
        if len(hubs) == 1 and not self.address:
            self.choose(str(next(iter(hubs))))
