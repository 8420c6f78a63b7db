"""Opens the hub's listening sockets, or says why it cannot."""

import contextlib
import errno
import socket
from collections.abc import Iterator

import zmq

from anywheel_hub.phrases import say
from anywheel_protocol import UserError


def bind_udp(host: str, port: int) -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        udp.bind((host, port))
    except OSError as error:
        udp.close()
        raise _explain(error.errno, host, port) from None
    udp.setblocking(False)
    return udp


def bind_tcp(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), backlog=128)
    except (OSError, TypeError, UnicodeError) as error:
        raise _explain(getattr(error, "errno", None), host, port) from None
    listener.setblocking(False)
    return listener


@contextlib.contextmanager
def zmq_context() -> Iterator["zmq.Context[zmq.Socket[bytes]]"]:
    """Its sockets drop what is unsent when they close, so that no peer can keep the hub from stopping."""
    context = zmq.Context()
    # At the close it would be too late: a listener keeps the linger that its socket had at the bind.
    context.setsockopt(zmq.LINGER, 0)
    try:
        yield context
    finally:
        context.destroy()


def bind_zmq(listener: "zmq.Socket[bytes]", host: str, port: int) -> None:
    try:
        listener.bind(f"tcp://{host}:{port}")
    except zmq.ZMQError as error:
        raise _explain(error.errno, host, port) from None


def _explain(number: int | None, host: str, port: int) -> UserError:
    if number in (errno.EADDRINUSE, zmq.EADDRINUSE):
        return UserError(say("error.port_in_use", port=port))
    if number in (errno.EACCES, getattr(errno, "WSAEACCES", errno.EACCES)):
        return UserError(say("error.port_denied", port=port))
    return UserError(say("error.bad_bind", host=host, port=port))
