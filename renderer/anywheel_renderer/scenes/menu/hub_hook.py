"""Goes along with every scene: keeps the hub and the dashboard in step with what has been chosen."""

import time
from typing import Literal

from anywheel_plumbing.language import Phrases, use_language
from anywheel_plumbing.text import printable
from anywheel_protocol import UserError, offers
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes import MENU
from anywheel_renderer.scenes.menu.choices import CHOICES, OPEN_DAYS
from anywheel_renderer.scenes.menu.controllers import Holds, seats_in_charge
from anywheel_renderer.scenes.menu.dashboard import Dashboard, in_each_language, option_key, words
from anywheel_renderer.scenes.menu.setup import Setup
from anywheel_renderer.scenes.menu.tiles import START
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.loop_hook import LoopHook
from anywheel_renderer.shell.session import Session

HOLD_FOR_MENU_S = 2.0

_OFFER_EVERY_S = 0.2
_LONGEST_TROUBLE = 400


class HubHook(LoopHook):
    def __init__(self, setup: Setup, session: Session, dashboard: Dashboard) -> None:
        self._setup, self._session, self._dashboard = setup, session, dashboard
        self.trouble = ""
        """Why the last thing that was asked for did not load."""
        self.seats: int | None = None
        """How many the hub is to have. None leaves it as it is."""
        self.asked: str | None = None
        """`START` or `MENU`, once the dashboard or a controller has asked for it."""
        self._state: Literal["menu", "loading", "playing"] = "loading"
        self._game = ""
        self._holds = Holds()
        self._offered_s = 0.0
        self._seats_set: tuple[str, int] | None = None
        self._hub_turn_s = self._turn_s = setup["turn_s"]
        self._full_screen = False

    def begin(self, state: Literal["menu", "loading", "playing"], game: str = "") -> None:
        self._state, self._game = state, game
        self.asked, self.finished, self._holds = None, False, Holds()
        if state == "loading":  # the others are told of with their first frame
            self._offer()

    def report(self, error: UserError) -> None:
        print(error, flush=True)
        self.trouble = printable(" ".join(str(error).split()))

    def heard(self, link: Link) -> None:
        now_s = time.perf_counter()
        self._take_requests()
        self._match_hub(link)
        self._match_window()
        if self._state == "playing":
            crowd = len(link.reading.seats) > 1
            seats = [] if self._game in OPEN_DAYS else seats_in_charge(link.reading, crowd=crowd)
            self._holds.follow(seats, now_s)
            self.asked = MENU if self._holds.seconds("mode") >= HOLD_FOR_MENU_S else self.asked
            self.finished = self.asked is not None
        if now_s - self._offered_s >= _OFFER_EVERY_S:
            self._offered_s = now_s
            self._offer()

    def stats(self) -> dict[str, object]:
        return {"next_scene": self.asked} if self.finished else {}

    def _take_requests(self) -> None:
        setup, requests = self._setup, self._dashboard.requests
        while requests:
            request, self.trouble = requests.popleft(), ""
            if request.key in (START, MENU):
                self.asked = request.key
            elif request.key == "find_maps":
                setup.look_for_maps()
            for choice in setup.choices():
                for value in choice.options if choice.key == request.key else ():
                    if option_key(value) == request.option:
                        setup.choose(choice.key, value)

    def _match_hub(self, link: Link) -> None:
        reading, setup = link.reading, self._setup
        if not reading.connected:
            return
        if self.seats and (reading.hub, self.seats) != self._seats_set:
            self._seats_set = reading.hub, self.seats
            link.client.post("set_seats", count=self.seats)
        if setup.game not in CHOICES["turn_s"].games:
            return
        if setup["turn_s"] != self._turn_s:
            link.client.post("set_turn", seconds=setup["turn_s"])
        elif (turn_s := link.hub_info.get("turn_s", self._hub_turn_s)) != self._hub_turn_s:
            self._hub_turn_s = turn_s
            setup.show("turn_s", int(turn_s) if turn_s == int(turn_s) else turn_s)
        self._turn_s = setup["turn_s"]

    def _match_window(self) -> None:
        setup, display = self._setup, self._session.display
        if setup["language"] != say.language:
            use_language(str(setup["language"]))
        if display:
            if display.full_screen != self._full_screen:  # F11
                setup.choose("full_screen", display.full_screen)
            elif setup["full_screen"] != self._full_screen:
                display.full_screen = bool(setup["full_screen"])
            self._full_screen = display.full_screen

    def _offer(self) -> None:
        setup, buttons = self._setup, []
        choices = setup.choices()
        if self._state != "loading":
            question = words("menu.dashboard.question") if self._state == "playing" else {}
            buttons.append(offers.Button(START, words("menu.dashboard.start"), question))
            buttons += [offers.Button(MENU, words("menu.dashboard.menu"), question)] if question else []
            if any(choice.key == "map" for choice in choices):
                buttons.append(offers.Button("find_maps", words("menu.dashboard.find_maps")))
        chosen = {it.key: option_key(setup["world" if it.key == "map" else it.key]) for it in choices}
        trouble = in_each_language(lambda _: self.trouble[:_LONGEST_TROUBLE]) if self.trouble else {}
        offer = offers.Offer(chosen, buttons, in_each_language(self._status), trouble)
        self._dashboard.offered = offer, choices

    def _status(self, say: Phrases) -> str:
        game = CHOICES["game"].label(self._game, say) if self._game else ""
        return say(f"menu.dashboard.in_{self._state}", game=game)
