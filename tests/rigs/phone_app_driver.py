"""Runs the real app, and works it by the orders on stdin: one JSON line each, answered between frames.

Touches enter where SDL's do on Android. The sensor and the motor are stand-ins, and it never broadcasts.
"""

import json
import locale
import queue
import sys
import threading
from pathlib import Path

from anywheel_phone import start
from anywheel_phone.address import HubAddress
from anywheel_phone.device import Device


class Handset(Device):
    reading = None
    turns = 1
    buzzes = 0

    def broadcast_addresses(self):
        return ["127.0.0.1"]

    def sense(self, wanted):
        return True

    def acceleration(self):
        return self.reading

    def quarter_turns(self):
        return self.turns

    def vibrate(self, seconds):
        self.buzzes += 1


class Hands:
    def __init__(self, device):
        from kivy.app import App
        from kivy.core.window import Window
        from kivy.core.window.window_sdl2 import SDL2MotionEventProvider

        self.device, self.window, self.fingers = device, Window, SDL2MotionEventProvider.q
        self.running = App.get_running_app
        self.left_to_kivy = []
        Window.bind(on_keyboard=lambda _, key, *__: self.left_to_kivy.append(key))

    def find(self, name):
        screen = self.running().screen
        if name in screen.ids:
            return screen.ids[name]
        return next(w for w in screen.walk() if name in (getattr(w, "text", None), getattr(w, "name", None)))

    def finger(self, action, number, name, right=0.0, up=0.0):
        """The offsets are in a stick's full travel."""
        widget = self.find(name)
        x, y = widget.to_window(*widget.center)
        reach = getattr(widget, "reach", 1)
        width, height = self.window.width - 1, self.window.height - 1
        place = ((x + right * reach) / width, 1 - (y + up * reach) / height)
        self.fingers.appendleft((f"finger{action}", number, *place, 1.0))

    def tap(self, name):
        self.finger("down", 9, name)
        self.finger("up", 9, name)

    def system(self, event):
        self.running().dispatch(event)

    def hold(self, reading, turns):
        self.device.reading, self.device.turns = reading, turns

    def resize(self, width, height):
        self.window.size = (width, height)

    def texts(self):
        return [widget.text for widget in self.running().screen.walk() if getattr(widget, "text", "")]

    def boxes(self):
        from anywheel_phone.ui.touchables import Touchable

        targets = [widget for widget in self.running().screen.walk() if isinstance(widget, Touchable)]
        return [[*widget.to_window(*widget.pos), *widget.size] for widget in targets]

    def facts(self):
        return {
            "size": list(self.window.size),
            "left_to_kivy": self.left_to_kivy,
            "buzzes": self.device.buzzes,
            "decimal_point": locale.localeconv()["decimal_point"],
            "colour": list(self.running().driving.car_colour),
            "screensaver": self.window.allow_screensaver,
        }


def main(folder, language, size, search_port, port, code):
    if language == "es":
        locale.setlocale(locale.LC_ALL, "")
    device = Handset("Test phone", language, Path(folder), search_port)
    start.open_window(size)
    from kivy.clock import Clock

    hands, orders = Hands(device), queue.SimpleQueue()

    def listen():
        for line in sys.stdin:
            orders.put(json.loads(line))

    def obey(_):
        if not orders.empty() and Clock.frames > 3:  # by then the first screen is laid out
            name, *args = orders.get()
            result = getattr(hands, name)(*args)
            Clock.schedule_once(lambda _: print(json.dumps(result), flush=True), 0)

    threading.Thread(target=listen, daemon=True).start()
    Clock.schedule_interval(obey, 0)
    start.run(device, size, HubAddress("127.0.0.1", port) if port else None, code)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
