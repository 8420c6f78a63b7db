"""The sticks, the buttons and what the hub reports."""

from kivy.properties import BooleanProperty, ColorProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

from anywheel_phone.link import Link, State
from anywheel_phone.ui import palette
from anywheel_phone.wording import Wording

_KMH_PER_MPS = 3.6
_WAITING = (State.CONNECTING, State.RECONNECTING)


class DrivingScreen(BoxLayout):
    connection = StringProperty("")
    lamp = ColorProperty(palette.AMBER)
    names = StringProperty("")  # this phone's, and the hub's
    place = StringProperty("")
    seated = BooleanProperty(False)
    car_colour = ColorProperty(palette.FAINT)
    turn = StringProperty("")
    speed = StringProperty("0")
    prompt = StringProperty("")
    called = BooleanProperty(False)

    def show(self, link: Link, address: str, say: Wording) -> None:
        status = link.status
        names = dict.fromkeys(filter(None, (status.name, status.short_name, link.hub_name or address)))
        self.connection, self.names = say.connection(link), " · ".join(names)
        self.prompt, self.called = say.prompt(status), status.prompt == "start"
        self.called |= bool(status.round and status.seat is not None)
        trouble = palette.AMBER if link.state in _WAITING else palette.RED
        self.lamp = palette.GREEN if link.state is State.CONNECTED else trouble
        self.place, self.turn = say.place(status), say.turn(status)
        self.seated = status.seat is not None
        cars = palette.CARS
        self.car_colour = palette.FAINT if status.seat is None else cars[status.seat % len(cars)]
        self.speed = str(round(abs(status.speed_mps) * _KMH_PER_MPS))
