"""Finds the hub on this machine, or starts one as a child process."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from anywheel_protocol import Address, Client, HubError, UserError

_START_S = 60.0  # a first start on Windows waits for the virus scanner
_STOP_S = 5.0


def _listens(address: Address) -> bool:
    try:
        socket.create_connection((address.host, address.port + 2), timeout=0.2).close()
    except OSError:
        return False
    return True


def hub_seats(address: Address) -> int:
    """How many seats a running hub has; 0 if there is none yet."""
    if _listens(address):
        with Client(address) as client, suppress(HubError):
            return int(client.command("info").get("seats", 0))
    return 0


class LocalHub:
    def __init__(self, port: int, child: subprocess.Popen[bytes] | None) -> None:
        self.address, self._child = Address("127.0.0.1", port), child

    def wait(self) -> None:
        """Until it answers. Call it as late as possible, since the hub starts while the scene loads."""
        deadline = time.perf_counter() + (_START_S if self._child else 3.0)
        with Client(self.address) as client:
            while time.perf_counter() < deadline:
                if self._child and self._child.poll() is not None:
                    raise SystemExit(self._child.returncode or 1)  # the hub has said why
                try:
                    client.command("info", timeout_s=0.2)
                except HubError:
                    continue
                return
        raise UserError(
            f"No hub answers at {self.address}; another program may be using port {self.address.port + 2}. "
            "Close it, or start with `anywheel --port 8900`."
        )


@contextmanager
def local_hub(port: int, arguments: Sequence[str] = ()) -> Iterator[LocalHub]:
    """A hub that was already running is left running."""
    if _listens(Address("127.0.0.1", port)):
        if set(arguments) - {"--no-usb"}:
            print(
                f"A hub is already running on port {port}, and keeps its own options. Stop it to change them."
            )
        yield LocalHub(port, None)
        return
    command = [sys.executable, "-m", "anywheel", "hub", "--child", "--port", str(port), *arguments]
    child = subprocess.Popen(command, stdin=subprocess.PIPE)
    try:
        yield LocalHub(port, child)
    finally:
        try:
            child.communicate(timeout=_STOP_S)  # closing its stdin asks it to stop, on every system
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
