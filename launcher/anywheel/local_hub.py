"""Finds the hub on this machine, or starts one as a child process and keeps it running."""

import socket
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from anywheel.phrases import say
from anywheel_plumbing.children import Child, python_command
from anywheel_protocol import Address, Client, HubError, UserError

_START_S = 60.0  # a first start on Windows waits for the virus scanner
_LOOK_S = 0.01
_WATCH_S = 0.5
_LONGEST_PAUSE_S = 30.0  # between two tries, for a hub that keeps failing


def _listens(address: Address) -> bool:
    try:
        socket.create_connection((address.host, address.port + 2), timeout=0.2).close()
    except OSError:
        return False
    return True


def free_port() -> int:
    """A base port for a hub that must disturb none that is in use."""
    for base in range(18890, 19890, 4):
        try:
            for port in range(base, base + 4):
                with socket.socket() as probe:
                    probe.bind(("127.0.0.1", port))
        except OSError:
            continue
        break
    return base


def hub_seats(address: Address) -> int:
    """How many seats a running hub has; 0 if there is none yet."""
    if _listens(address):
        with Client(address) as client, suppress(HubError):
            return int(client.command("info").get("seats", 0))
    return 0


class ChildHub:
    """A hub that ends with this process, and is started again, with its code and seats, if it dies first."""

    def __init__(self, address: Address, arguments: Sequence[str]) -> None:
        self._address, self._arguments = address, arguments
        self._in_force: list[str] = []
        self._closing = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="hub watch", daemon=True)
        self.process = self._start()

    def keep_running(self, info: dict[str, Any]) -> None:
        """Restarts the hub from now on. Call it once the hub has answered; a failed start would recur."""
        self._in_force = _as_flags(info)
        self._watcher.start()

    def close(self) -> None:
        self._closing.set()
        if self._watcher.ident is None:
            self.process.kill()  # it is still starting: it has nothing to save, and might stop untidily
        else:
            self._watcher.join()
        self.process.stop()

    def _start(self) -> Child:
        command = python_command("anywheel", "hub", "--child", "--port", str(self._address.port))
        command += [*self._arguments, *self._in_force]
        # Ctrl+C is for this process alone, which stops the hub once the scene has saved its files.
        return Child(command, hears_ctrl_c=False)

    def _watch(self) -> None:
        pause_s = _WATCH_S
        with Client(self._address) as client:
            while not self._closing.wait(pause_s):
                client.latest()  # unread, the client's stream would pile up
                if self.process.poll() is None:
                    with suppress(HubError):
                        self._in_force = _as_flags(client.command("info", _WATCH_S))
                        pause_s = _WATCH_S
                elif not _listens(self._address):  # else the user has started one of their own
                    self.process.stop()
                    with suppress(OSError):  # the terminal may be gone
                        print(say("hub.restarting", status=self.process.returncode), file=sys.stderr)
                        self.process = self._start()
                    pause_s = min(pause_s * 2, _LONGEST_PAUSE_S)


def _as_flags(info: dict[str, Any]) -> list[str]:
    """What the host may have changed since the hub started."""
    now = {"--code": (info.get("join") or {}).get("code"), "--seats": info.get("seats")}
    return [f"{flag}={value}" for flag, value in now.items() if value]


class LocalHub:
    def __init__(self, address: Address, child: ChildHub | None) -> None:
        self.address, self._child = address, child

    def wait(self) -> None:
        """Waits until the hub answers. Call it as late as possible, so that the scene loads meanwhile."""
        deadline = time.perf_counter() + (_START_S if self._child else 3.0)
        while self._is_starting() and time.perf_counter() < deadline:
            time.sleep(_LOOK_S)  # a client that came too early would wait up to 0.2 s to try again
        with Client(self.address) as client:
            while time.perf_counter() < deadline:
                if self._child and self._child.process.poll() is not None:
                    raise SystemExit(self._child.process.returncode or 1)  # the hub has said why
                try:
                    info = client.command("info", timeout_s=0.2)
                except HubError:
                    continue
                if self._child:
                    self._child.keep_running(info)
                return
        raise UserError(say("error.no_hub", address=self.address, port=self.address.port + 2))

    def _is_starting(self) -> bool:
        return self._child is not None and self._child.process.poll() is None and not _listens(self.address)


@contextmanager
def local_hub(port: int, arguments: Sequence[str] = ()) -> Iterator[LocalHub]:
    """Yields the hub on that port, starting one if need be. One that already ran is left running."""
    address = Address("127.0.0.1", port)
    if _listens(address):
        if set(arguments) - {"--no-usb"}:
            print(say("hub.already_running", port=port))
        yield LocalHub(address, None)
        return
    with closing(ChildHub(address, arguments)) as child:
        yield LocalHub(address, child)
