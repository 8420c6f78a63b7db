import contextlib
import socket

from tests.rigs.processes import Hub


def test_the_hub_hangs_up_on_a_phone_that_stops_in_the_middle_of_a_post():
    with Hub() as hub, socket.create_connection(("127.0.0.1", hub.port), timeout=20) as phone:
        phone.sendall(b'POST /phone HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 90\r\n\r\n{"v": 1')
        with contextlib.suppress(ConnectionError):
            assert phone.recv(1) == b""
    assert "Traceback" not in hub.output
