"""Drops a file on an X11 window as a file manager does, by the XDND protocol."""

from contextlib import closing

from Xlib import X
from Xlib.display import Display
from Xlib.protocol import event

from tests.rigs.processes import wait_until

_VERSION = 5


def drop_file(desktop, window_id, path):
    with closing(Display(desktop.name)) as display:
        atom = display.intern_atom
        source = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        target = display.create_resource_object("window", int(window_id))
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
        for name, *data in (
            ("XdndEnter", _VERSION << 24, atom("text/uri-list"), 0, 0),
            ("XdndPosition", 0, 100 << 16 | 100, X.CurrentTime, atom("XdndActionCopy")),
            ("XdndDrop", 0, X.CurrentTime, 0, 0),
        ):
            message = event.ClientMessage(
                window=target, client_type=atom(name), data=(32, [source.id, *data])
            )
            target.send_event(message)
        display.flush()

        def request():
            heard = display.pending_events() and display.next_event()
            return heard if heard and heard.type == X.SelectionRequest else None

        asked = wait_until(request, 30, "the window to ask for the file")
        asked.requestor.change_property(asked.property, asked.target, 8, f"{path.as_uri()}\r\n".encode())
        fields = {
            name: getattr(asked, name) for name in ("time", "requestor", "selection", "target", "property")
        }
        asked.requestor.send_event(event.SelectionNotify(**fields))
        display.sync()
