"""What a hub with one reader and no input costs. It looks for boards and gamepads as it does for users.

Then the same with an idle virtual gamepad, and how soon that is read.

python -m benchmarks.hub_idle [--seconds S]
"""

import argparse
import http.client
import random
import ssl
import statistics
import time

import psutil

from anywheel_protocol import Client
from tests.rigs.gamepads import GamepadHub
from tests.rigs.processes import Hub, wait_until


def measure(seconds: float) -> None:
    with Hub("--usb", "--gamepads") as hub, Client(hub.address) as client:
        wait_until(lambda: client.command("info", 10)["gamepads"]["status"] == "ready", 30)
        process = psutil.Process(hub.process.pid)
        report(process, seconds)
        report_after_https(hub, process, seconds)


def measure_with_gamepad(seconds: float) -> None:
    with GamepadHub("--usb") as hub:
        pad = hub.pad()
        time.sleep(6)  # being plugged in counts as use for 5 s
        print("With an idle gamepad:")
        process = psutil.Process(hub.process.pid)
        report(process, seconds)
        report_after_https(hub, process, seconds)
        delays_ms = []
        for move in range(300):
            side = 1 if move % 2 else -1
            moved_ns = pad.set_axis(0, side)
            while (snapshot := hub.client.next_snapshot(5)).seats[0].steer != side:
                pass
            delays_ms.append((snapshot.time_ns - moved_ns) / 1e6)
            time.sleep(random.uniform(0.005, 0.015))
        first, *rest = delays_ms
        median, worst = statistics.median(rest), statistics.quantiles(rest, n=100)[-1]
        print(f"Stick to stream: {first:.1f} ms from idle; in use {median:.1f} ms, p99 {worst:.1f} ms")


def report_after_https(hub: Hub, process: psutil.Process, seconds: float) -> None:
    print("Once it has served a page over HTTPS:")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    visit = http.client.HTTPSConnection("127.0.0.1", hub.port + 3, context=context)
    visit.request("GET", "/")
    visit.getresponse().read()
    visit.close()
    report(process, seconds)


def report(process: psutil.Process, seconds: float) -> None:
    process.cpu_percent()
    time.sleep(seconds)
    print(f"CPU     {process.cpu_percent():4.1f} % of a core (target: under 2)")
    print(f"memory  {process.memory_info().rss / 1e6:4.1f} MB resident (target: under 80)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measures the idle hub's CPU and memory.")
    parser.add_argument("--seconds", type=float, default=10.0)
    seconds = parser.parse_args().seconds
    measure(seconds)
    measure_with_gamepad(seconds)
