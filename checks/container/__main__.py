"""Checks docker-compose.yml with Compose, then builds and runs the hub's image by hand.

It needs Linux, root, mmdebstrap, iproute2 and Compose 2 or later. It needs no Docker engine.
"""

import contextlib
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path
from types import SimpleNamespace

import psutil
import websocket
from cryptography import x509

from anywheel_protocol import Client
from checks.container.forwarding import publish
from checks.container.image import PROJECT, Image
from tests.rigs.network import add_address, two_machines
from tests.rigs.processes import Phone, wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine

WIFI = "198.51.100.20"  # the host's address for phones; it exists only in this check's own network
DEVICE = "/dev/ttyACM0"


def expect(is_true, claim):
    print(f"{'ok    ' if is_true else 'FAILED'} {claim}", flush=True)
    if not is_true:
        raise SystemExit(1)


def services(*options):
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    env = {name: value for name, value in os.environ.items() if not name.startswith(("COMPOSE", "ANYWHEEL"))}
    command = [*compose, "--env-file", os.devnull, *options, "config", "--format", "json"]
    printed = subprocess.check_output(command, cwd=PROJECT, env=env | {"ANYWHEEL_ADVERTISE": WIFI})
    return json.loads(printed)["services"]


def check_compose():
    expect(list(services()) == ["hub"], "with no profile, Compose starts the hub alone")
    expect(list(services("--profile", "microbit")) == ["hub-microbit"], "the microbit profile replaces it")
    expect(list(services("--profile", "apk")) == ["apk"], "the apk profile starts no hub")
    every = services("--profile", "*")
    for name in ("hub", "hub-microbit"):
        public = {port["target"] for port in every[name]["ports"] if port.get("host_ip") != "127.0.0.1"}
        expect(public == {8890, 8893}, f"{name} publishes only the phones' ports beyond loopback")
    return every


class Container:
    def __init__(self, image, service, network, folder):
        self._image, self._service, self._network = image, service, network
        self.volume, self._log = folder / "volume", folder / "log.txt"
        subprocess.run(["cp", "-a", image.root / "settings", self.volume], check=True)  # as Docker fills one

    def _start(self, arguments, **streams):
        mounts = [(self.volume, volume["target"]) for volume in self._service["volumes"]]
        command = self._image.command(
            arguments, self._service["environment"], mounts, self._service["read_only"]
        )
        with self._network.entered():
            return subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, **streams)

    def health(self):
        return self._start(self._image.health, stdout=subprocess.DEVNULL).wait(30)

    @property
    def log(self):
        return self._log.read_text("utf-8")

    @contextlib.contextmanager
    def running(self, arguments=None):
        with self._log.open("wb") as log:
            outer = self._start(arguments or self._image.start, stdout=log)
        try:
            wait_until(lambda: "?code=" in self.log or outer.poll() is not None, 60, "the hub's link")
            expect(outer.poll() is None, "the start command runs the hub")
            (hub,) = psutil.Process(outer.pid).children()
            yield hub
            began_s = time.perf_counter()
            hub.terminate()
            status = outer.wait(10)
            expect(status == 0, f"as process 1 it stops on SIGTERM, in {time.perf_counter() - began_s:.2f} s")
            expect("Traceback" not in self.log, "it printed no traceback")
        except BaseException:
            print(self.log)
            raise
        finally:
            outer.kill()
            outer.wait()


class WifiPhone(Phone):
    def send_bytes(self, data):
        self._socket.sendto(data, (WIFI, self.hub.port))


def status_of(url, **headers):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        return direct.open(urllib.request.Request(url, headers=headers), timeout=30).status
    except urllib.error.HTTPError as error:
        return error.code


def check_pages(container, join):
    expect(join["url"].startswith(f"http://{WIFI}:8890/"), "the QR code has the host's address")
    expect(status_of(join["url"]) == 200, "that link opens the phones' page")
    pem = ssl.get_server_certificate((WIFI, 8893), timeout=30)
    names = x509.load_pem_x509_certificate(pem.encode()).extensions
    hosts = names.get_extension_for_class(x509.SubjectAlternativeName).value
    expect(WIFI in [str(each.value) for each in hosts], "the certificate names the host")
    page, key = re.search(r"(http://127\S+/dashboard)#key=(\w+)", container.log).groups()
    expect(status_of(f"{page}/state", Authorization=f"Bearer {key}") == 200, "the dashboard's link works")
    expect(status_of(f"{page}/state") == 403, "the dashboard needs its key")
    for path in ("/stream", "/lesson/live"):
        expect(status_of(f"http://{WIFI}:8890{path}") == 403, f"{path} is refused on the phones' port")
    expect(status_of("http://127.0.0.1:8894/lesson/live") == 200, "the lesson's feed reaches the host")
    return key


def check_hub(container):
    expect(container.health() == 1, "the health check fails with no hub")
    with container.running() as hub, Client("127.0.0.1:8890") as client:
        expect(hub.uids().effective != 0, f"it runs as user {hub.uids().effective}")
        expect(container.health() == 0, "the health check passes")
        join = client.command("info", 10)["join"]
        key = check_pages(container, join)
        with WifiPhone(SimpleNamespace(port=join["port"], code=join["code"])) as phone:
            phone.hold(x=0.5, y=1)
            expect(wait_for_seat(client, steer=0.5), "a phone's sample reaches the host's ZeroMQ stream")
            line = socket.create_connection(("127.0.0.1", 8894))
            with contextlib.closing(
                websocket.create_connection("ws://127.0.0.1:8894/stream", socket=line)
            ) as ws:
                expect(json.loads(ws.recv())["seats"][0]["steer"] == 0.5, "and its WebSocket")
        client.command("set_turn", 10, seconds=45)
        print(f"       the hub's memory: {hub.memory_info().rss / 2**20:.0f} MB")
        hub.suspend()
        expect(container.health() == 1, "the health check fails while the hub is frozen")
        hub.resume()
    with container.running(), Client("127.0.0.1:8890") as client:
        is_kept = client.command("info", 10)["turn_s"] == 45 and key in container.log
        expect(is_kept, "the settings and the dashboard's key outlast a restart")


def check_microbit(container, image, service):
    """A pseudo-terminal stands in for the board, with the owner and mode that Debian gives a serial port."""
    with SerialLine(container.volume.with_name("board")) as line:
        line.hold(b"1024,0\n")
        device = os.path.realpath(line.path)
        os.chown(device, 0, 20)
        Path(device).chmod(0o660)
        arguments = [device if each == DEVICE else each for each in service["command"]]
        with container.running(arguments):
            expect(
                wait_until(lambda: "No permission" in container.log), "without the group, the port is refused"
            )
        image.groups = service["group_add"]
        with container.running(arguments), Client("127.0.0.1:8890") as client:
            # The hub first keeps the seat for ten seconds, for the phone that drove before its restart.
            expect(wait_for_seat(client, timeout_s=30, steer=1), "with group_add, a serial line steers")


def main():
    missing = [tool for tool in ("mmdebstrap", "ip", "unshare") if not shutil.which(tool)]
    missing += [] if shutil.which("docker-compose") or shutil.which("docker") else ["docker-compose"]
    if sys.platform != "linux" or os.geteuid() != 0 or missing:
        raise SystemExit(f"This needs Linux, root, mmdebstrap, iproute2 and Compose 2. Missing: {missing}")
    every = check_compose()
    with tempfile.TemporaryDirectory() as name:
        folder, began_s = Path(name), time.perf_counter()
        image = Image(folder, every["hub"]["build"]["target"])
        size_mb = subprocess.check_output(["du", "-sm", image.root], text=True).split()[0]
        print(f"       built in {time.perf_counter() - began_s:.0f} s; {size_mb} MB")
        with two_machines() as (inside, host), host.entered():
            add_address(WIFI)
            for port in every["hub"]["ports"]:
                publish(port, inside.address)
            container = Container(image, every["hub"], inside, folder)
            check_hub(container)
            check_microbit(container, image, every["hub-microbit"])


if __name__ == "__main__":
    main()
