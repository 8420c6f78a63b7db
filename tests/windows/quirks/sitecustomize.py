"""Gives any Python that starts with this folder on its path the ways of Windows."""

import asyncio
import atexit
import ctypes
import os
import socket
import subprocess
import sys
import time

import zmq

TICK_NS = 15_625_000


def coarsen(name):
    fine_ns = getattr(time, f"{name}_ns")
    setattr(time, f"{name}_ns", lambda: fine_ns() // TICK_NS * TICK_NS)
    setattr(time, name, lambda: fine_ns() // TICK_NS * TICK_NS / 1e9)


class DefaultLoop(asyncio.SelectorEventLoop):
    def add_reader(self, *_):
        raise NotImplementedError

    add_writer = add_signal_handler = add_reader


def refusing_ipc(attach):
    def checked(self, address):
        if address.startswith("ipc:"):
            raise zmq.ZMQError(zmq.EPROTONOSUPPORT)
        return attach(self, address)

    return checked


class Socket(socket.socket):
    """A datagram to a closed port makes the next receive fail, whoever has sent to it meanwhile."""

    undelivered = False

    def sendto(self, data, peer):
        with RealSocket(self.family, self.type) as probe:
            try:
                probe.bind(peer)
            except OSError:
                pass  # somebody is there
            else:
                self.undelivered = True
        return super().sendto(data, peer)

    def recvfrom(self, most):
        if self.undelivered:
            self.undelivered = False
            os.write(2, b"a phone has left\n")
            raise ConnectionResetError(10054, "An existing connection was forcibly closed")
        return super().recvfrom(most)


def load_library(self, name, *more, real=ctypes.CDLL.__init__, **options):
    if "XrApiLayer_python" in str(name):
        raise OSError("ucrtbased.dll was not found")
    real(self, name, *more, **options)


coarsen("monotonic")
coarsen("time")
asyncio.new_event_loop = asyncio.events.new_event_loop = DefaultLoop
zmq.Socket.bind, zmq.Socket.connect = refusing_ipc(zmq.Socket.bind), refusing_ipc(zmq.Socket.connect)
subprocess.Popen.terminate = subprocess.Popen.kill
RealSocket, socket.socket = socket.socket, Socket
ctypes.CDLL.__init__ = load_library
if "hub" in sys.orig_argv:
    atexit.register(os.write, 2, b"hub ended tidily\n")
