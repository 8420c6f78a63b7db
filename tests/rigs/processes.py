"""The real hub as a process, and a phone to talk to it. All traffic stays on loopback."""

import contextlib
import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

from anywheel_protocol import Address, Client, HubError, SeatState

T = TypeVar("T")

ANYWHEEL = [sys.executable, "-m", "anywheel"]

_given_ports: deque[int] = deque(maxlen=100)  # they look free too, until their programs have started


def free_port() -> int:
    """A base port P with P to P+3 free. It lies below the ports that systems hand to outgoing connections."""
    # Each of pytest's workers has its own ports, since a port looks free until its program has started.
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    while True:
        base = random.SystemRandom().randrange(12000 + 4 * worker, 32000, 4 * workers)
        if base in _given_ports:
            continue
        with contextlib.suppress(OSError), contextlib.ExitStack() as held:
            for port in range(base, base + 4):
                for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                    held.enter_context(socket.socket(socket.AF_INET, kind)).bind(("127.0.0.1", port))
            _given_ports.append(base)
            return base


def wait_until(condition: Callable[[], T | None], timeout_s: float = 10.0, what: str = "the condition") -> T:
    """Returns the condition's first true value."""
    deadline = time.perf_counter() + timeout_s
    while not (value := condition()):
        if time.perf_counter() > deadline:
            raise AssertionError(f"Waited {timeout_s} s for {what}")
        time.sleep(0.005)
    return value


def wait_for_seat(client: Client, number: int = 0, timeout_s: float = 10.0, **wanted: Any) -> SeatState:
    """Waits until the hub is connected and that seat's fields have these values."""
    state = None

    def matching() -> SeatState | None:
        nonlocal state
        reading = client.latest()
        state = reading.seat(number)
        matches = all(getattr(state, field) == value for field, value in wanted.items())
        return state if reading.connected and matches else None

    try:
        return wait_until(matching, timeout_s, str(wanted))
    except AssertionError as error:
        raise AssertionError(f"{error}; last saw {state}") from None


def isolated_env(config_dir: Path | str) -> dict[str, str]:
    """An environment in which Anywheel speaks English and ignores the user's settings and devices."""
    return {
        **os.environ,
        "ANYWHEEL_CONFIG_DIR": str(config_dir),
        "ANYWHEEL_USB": "0",
        "ANYWHEEL_GAMEPADS": "0",
        "ANYWHEEL_LANG": "en",
    }


class Hub:
    """`anywheel hub` with these arguments. Entering waits until it answers."""

    command = ANYWHEEL

    def __init__(self, *args: str | Path, port: int | None = None, env: dict[str, str] | None = None) -> None:
        self.port = port or free_port()
        self.address = Address("127.0.0.1", self.port)
        self.code = ""
        self._args = [str(arg) for arg in args]
        self._env = env or {}

    def __enter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._log = Path(self._folder.name, "output.txt")
        self._last_output = ""
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [
                    *self.command,
                    "hub",
                    "--child",
                    "--bind",
                    "127.0.0.1",
                    "--port",
                    str(self.port),
                    *self._args,
                ],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env={**isolated_env(self._folder.name), "PYTHONIOENCODING": "utf-8", **self._env},
            )
        try:
            with Client(self.address) as client:
                self.code = wait_until(lambda: self._info(client), 30, "the hub to answer")["join"]["code"]
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._last_output = self.output
        self._folder.cleanup()

    @property
    def output(self) -> str:
        """All that the hub has printed so far."""
        return self._log.read_text("utf-8", "replace") if self._log.exists() else self._last_output

    def kill(self) -> None:
        """Ends the hub with no chance to clean up."""
        self.process.kill()
        self.process.wait()

    def stop(self) -> int:
        """Stops the hub as the launcher does, and returns its exit status."""
        assert self.process.stdin is not None
        self.process.stdin.close()
        try:
            return self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def _info(self, client: Client) -> dict[str, Any] | None:
        assert self.process.poll() is None, f"The hub exited:\n{self.output}"
        try:
            return client.command("info", timeout_s=0.2)
        except HubError:
            return None


class Phone:
    """A phone on UDP. Entering pairs it; `hold` then repeats a sample until `go_silent`."""

    def __init__(self, hub: Hub, name: str = "Blue", phone_id: str | None = None) -> None:
        self.hub = hub
        self.name = name
        self.id = phone_id or f"id-of-{name}"
        self.token = ""
        self.seq = 0
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self._socket.settimeout(5)
        self._sending = threading.Lock()
        self._held: dict[str, Any] | None = None
        self._closed = threading.Event()
        self._repeater = threading.Thread(target=self._repeat, daemon=True)
        self._repeater.start()

    def __enter__(self) -> Self:
        answer = self.hello()
        assert answer["type"] == "welcome", answer
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed.set()
        self._repeater.join()
        self._socket.close()

    def hello(self, code: str | None = None) -> dict[str, Any]:
        message = {"v": 1, "type": "hello", "code": code or self.hub.code, "id": self.id, "name": self.name}
        self.send_bytes(json.dumps(message).encode())
        answer = self.receive("welcome", "refused")
        self.token = answer.get("token", self.token)
        return answer

    def send(self, x: float = 0.0, y: float = 0.0, **fields: Any) -> None:
        """Sends one sample."""
        self.seq += 1
        sample = {"v": 1, "type": "sample", "token": self.token, "seq": self.seq, "x": x, "y": y, **fields}
        self.send_bytes(json.dumps(sample).encode())

    def hold(self, x: float = 0.0, y: float = 0.0, **fields: Any) -> None:
        """Sends this sample now and 50 times a second from now on."""
        with self._sending:
            self._held = {"x": x, "y": y, **fields}
            self.send(**self._held)

    def go_silent(self) -> None:
        with self._sending:
            self._held = None

    def send_bytes(self, data: bytes) -> None:
        self._socket.sendto(data, ("127.0.0.1", self.hub.port))

    def receive(self, *types: str) -> dict[str, Any]:
        """The next message of one of these types."""
        while True:
            with contextlib.suppress(ConnectionResetError):
                message: dict[str, Any] = json.loads(self._socket.recv(4096))
                if message["type"] in types:
                    return message

    def _repeat(self) -> None:
        while not self._closed.wait(0.02):
            with self._sending:
                if self._held is not None:
                    self.send(**self._held)
