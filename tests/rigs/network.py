"""A private network with only a loopback, for programs that cannot be told where to listen."""

import contextlib
import ctypes
import os
import socket
import struct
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
            if libc.setns(home.fileno(), _CLONE_NEWNET):
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def add_address(address):
    """Gives the loopback a second address. Call it only inside `private_network`."""
    import fcntl

    request = struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET, socket.inet_aton(address))
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_ADDRESS, request)
