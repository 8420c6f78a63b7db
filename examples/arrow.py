"""A whole renderer: an arrow that any controller drives. Run `python examples/arrow.py [HOST:PORT]`."""

import math
import sys

import pyglet

from anywheel_protocol import Client

hub = Client(*sys.argv[1:2])
window = pyglet.window.Window(800, 600, "Arrow")
arrow = pyglet.shapes.Polygon((0, 0), (-16, -14), (34, 0), (-16, 14), color=(255, 190, 60))
arrow.position = (400, 300)


def update(seconds: float) -> None:
    seat = hub.latest().seat(0)  # never blocks; all zeros when the controller or the hub is silent
    arrow.rotation += seat.steer * 200 * seconds
    distance, heading = (seat.throttle - seat.brake) * 300 * seconds, math.radians(-arrow.rotation)
    arrow.x = (arrow.x + distance * math.cos(heading)) % window.width
    arrow.y = (arrow.y + distance * math.sin(heading)) % window.height
    if seat.presses.get("action"):  # counts since the last call, so no tap is missed
        arrow.position = (400, 300)


@window.event
def on_draw() -> None:
    window.clear()
    arrow.draw()


pyglet.clock.schedule_interval(update, 1 / 60)
pyglet.app.run()
