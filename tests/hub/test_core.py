"""A link is one row of a table, and the hub starts, ticks and closes it."""

from contextlib import ExitStack

from anywheel_hub.core import Core
from anywheel_hub.options import Options
from anywheel_hub.pairing import Pairing
from anywheel_hub.settings import Settings
from anywheel_hub.switchboard import Switchboard
from tests.rigs.processes import free_port


def test_links_start_and_tick_in_their_order_and_close_in_the_opposite_one():
    events = []

    class First:
        def __init__(self, hub):
            self.note("start")

        def note(self, event):
            events.append(f"{event} {type(self).__name__}")

        def tick(self, now_ns):
            self.note("tick")
            hub.loop.stop()

        def close(self):
            self.note("close")

    class Second(First):
        pass

    board = Switchboard(Settings(), 1)
    with ExitStack() as stack:
        hub = Core(stack, Options(port=free_port()), board, Pairing(board, "1234"), "127.0.0.1")
        hub.start([First, lambda hub: None, Second])
        hub.loop.run_forever()
    assert events == [
        "start First",
        "start Second",
        "tick First",
        "tick Second",
        "close Second",
        "close First",
    ]
