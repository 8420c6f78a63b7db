"""Publishes ports as Docker's proxy does at its worst: to the container, every caller is the gateway."""

import contextlib
import socket
import threading


def publish(port, container):
    """Takes one of the `ports` of `docker compose config`. It lasts as long as this process."""
    here, there = (port.get("host_ip", "0.0.0.0"), int(port["published"])), (container, port["target"])
    if port["protocol"] == "tcp":
        _start(_accept, socket.create_server(here), there)
    else:
        listener = socket.socket(type=socket.SOCK_DGRAM)
        listener.bind(here)
        _start(_relay, listener, there)


def _start(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()


def _accept(listener, there):
    while True:
        caller, _ = listener.accept()
        _start(_join, caller, there)


def _join(caller, there):
    with caller, contextlib.suppress(OSError), socket.create_connection(there) as inner:
        _start(_copy, inner, caller)
        _copy(caller, inner)


def _copy(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


def _relay(listener, there):
    inner = {}
    while True:
        data, caller = listener.recvfrom(65536)
        if caller not in inner:
            inner[caller] = socket.socket(type=socket.SOCK_DGRAM)
            inner[caller].bind(("0.0.0.0", 0))
            _start(_answer, inner[caller], listener, caller)
        inner[caller].sendto(data, there)


def _answer(inner, listener, caller):
    while True:
        listener.sendto(inner.recv(65536), caller)
