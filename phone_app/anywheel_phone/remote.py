"""The app without its screens: joins the controls, the device, the link and the socket."""

from time import perf_counter

from anywheel_phone import memory
from anywheel_phone.address import HubAddress
from anywheel_phone.channel import Channel
from anywheel_phone.controls import Controls
from anywheel_phone.device import Device
from anywheel_phone.finder import Finder
from anywheel_phone.link import Link, State
from anywheel_phone.question import Question
from anywheel_phone.tilt import Tilt

_LAST_WORDS = 3  # copies of the neutral sample before a pause, since one may be lost
_HARDEST_BUZZ_S = 0.3
_CALL_BUZZ_S = 0.6


class Remote:
    def __init__(self, device: Device) -> None:
        self.device = device
        self.controls = Controls()
        self.tilt = Tilt()
        self.tilt_steers = False
        self.question = Question()
        self.finder = Finder(device.where_to_ask)
        self.link: Link | None = None
        self._file = device.folder / "phone.json"
        self.memory = memory.load(self._file)
        self._channel: Channel | None = None
        self._to_remember: tuple[str, str] | None = None
        self._paused = False
        self._rumble = 0.0
        self._prompt = ""

    def connect(self, hub: HubAddress, code: str) -> None:
        self.disconnect()
        self._channel = Channel(hub)
        self.link = Link(code, self.memory.phone_id, self.device.name, perf_counter())
        self._to_remember = (str(hub), code)

    def disconnect(self) -> None:
        self.send_rest()
        if self._channel:
            self._channel.close()
        self.link = self._channel = None

    def close(self) -> None:
        self.disconnect()
        self.finder.close()

    def save(self) -> None:
        memory.save(self.memory, self._file)

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self.send_rest()
        self.device.sense(self.tilt_steers and not paused)

    def steer_by_tilt(self, wanted: bool) -> None:
        self.tilt_steers = self.device.sense(wanted) and wanted
        self.controls.move("x", 0.0)
        self.controls.tilt = None

    def send_rest(self) -> None:
        """Sends neutral controls at once, since a paused app gets no further frame."""
        self.controls.rest()
        if self.link and self._channel:
            for _ in range(_LAST_WORDS):
                for datagram in self.link.sample(self.controls.fields()):
                    self._channel.send(datagram)

    def step(self) -> None:
        link, channel = self.link, self._channel
        if link is None or channel is None or self._paused:
            return
        for message, _, time_s in channel.arrivals():
            link.receive(message, time_s)
        self.tilt.read(self.device.acceleration(), self.device.quarter_turns(), perf_counter())
        if self.tilt_steers:
            self.controls.move("x", self.tilt.steer)
            self.controls.tilt = self.tilt.in_g
        if self.question.follow(link.status, perf_counter()):
            self.controls.hold("action", True)
            self.controls.hold("action", False)
        for datagram in link.due(self.controls.fields(), perf_counter()):
            channel.send(datagram)
        if link.status.rumble > self._rumble:  # one crash shows in several statuses
            self.device.vibrate(_HARDEST_BUZZ_S * min(link.status.rumble, 1.0))
        self._rumble = max(link.status.rumble, 0.0)
        prompt = link.status.prompt or self._prompt
        if self._prompt not in ("", "join", prompt) and prompt in ("start", "still_there"):  # not on joining
            self.device.vibrate(_CALL_BUZZ_S)
        self._prompt = prompt
        if self._to_remember and link.state is State.CONNECTED:
            (self.memory.hub, self.memory.code), self._to_remember = self._to_remember, None
            self.save()
