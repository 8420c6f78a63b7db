"""What a hub with one reader and no input costs. It searches USB as it does for users.

python -m benchmarks.hub_idle [--seconds S]
"""

import argparse
import http.client
import ssl
import time

import psutil

from anywheel_protocol import Client
from tests.rigs.processes import Hub, wait_for_seat


def measure(seconds: float) -> None:
    with Hub("--usb") as hub, Client(hub.address) as client:
        wait_for_seat(client)
        process = psutil.Process(hub.process.pid)
        report(process, seconds)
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
    measure(parser.parse_args().seconds)
