"""Private networks: one with only a loopback, or two machines and a cable between them."""

import contextlib
import ctypes
import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

from tests.rigs.availability import require

_CLONE_NEWNET = 0x40000000
_SET_INTERFACE_FLAGS = 0x8914
_SET_INTERFACE_ADDRESS = 0x8916
_INTERFACE_UP = 1


@contextlib.contextmanager
def private_network():
    """Moves this thread into a new network namespace, with the sockets, threads and processes it then makes.

    The namespace has no name, so it ends with the last of them.
    """
    require(sys.platform == "linux", "Linux")
    import fcntl

    libc = ctypes.CDLL(None, use_errno=True)
    with Path("/proc/thread-self/ns/net").open("rb") as home:
        require(libc.unshare(_CLONE_NEWNET) == 0, "the right to make a network namespace (root)")
        try:
            with socket.socket() as handle:
                fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _INTERFACE_UP))
            yield
        finally:
            _move_to(home)


def add_address(address):
    """Gives the loopback a second address. Call it only inside `private_network`."""
    import fcntl

    request = struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET, socket.inet_aton(address))
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_ADDRESS, request)


class Machine:
    """A network namespace that lasts while `handle` is open."""

    def __init__(self, handle, address):
        self.handle, self.address = handle, address

    @contextlib.contextmanager
    def entered(self):
        """The sockets, threads and processes that this thread makes meanwhile stay on that machine."""
        with Path("/proc/thread-self/ns/net").open("rb") as home:
            _move_to(self.handle)
            try:
                yield
            finally:
                _move_to(home)

    def ip(self, words):
        with self.entered():
            subprocess.run(["ip", *words.split()], check=True)


@contextlib.contextmanager
def two_machines():
    """Each has an adapter named `cable`, which leads to the other and nowhere else."""
    require(shutil.which("ip") is not None, "iproute2")
    with contextlib.ExitStack() as stack:
        machines = []
        for address in ("192.0.2.1", "192.0.2.2"):
            with private_network():
                handle = stack.enter_context(Path("/proc/thread-self/ns/net").open("rb"))
            machines.append(Machine(handle, address))
        other = f"/proc/{os.getpid()}/fd/{machines[1].handle.fileno()}"
        machines[0].ip(f"link add name cable type veth peer name cable netns {other}")
        for machine in machines:
            machine.ip(f"address add {machine.address}/24 dev cable")
            machine.ip("link set cable up")
        yield machines


def _move_to(namespace):
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), _CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
