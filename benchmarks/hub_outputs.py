"""The delay of `hub_delay`, with every output on and one of them stalled.

python -m benchmarks.hub_outputs [--rounds N]

The hub sets a stalled output aside after two seconds, so each round starts one anew and ends before then.
"""

import argparse
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path as Folder

import psutil

from anywheel_hub.virtual_pad import output
from anywheel_protocol import Client, UserError, Vehicle
from benchmarks.hub_delay import Path, paths_to_compare, print_delays, ratio_of_medians
from tests.rigs.plugins import install, plugin_row, wait_for_plugin
from tests.rigs.processes import Hub, free_port, wait_until
from tests.rigs.udp_reader import UdpReader

BLOCK = 50  # samples to one before it is the other's turn
ROUND_S = 1.2
FRAME_S = 1 / 60
UDP_OUTPUTS = ("osc", "outgauge", "outsim")


class NoDevice:
    def show(self, report: object) -> None: ...

    def close(self) -> None: ...


class PadsWithNoDevice(output.VirtualPads):
    """Asks as much of the hub as the gamepad does, on a computer that cannot make one."""

    def __init__(self, argument: str) -> None:
        output.plug_in = lambda seat: NoDevice()
        super().__init__(argument)


def has_a_driver() -> bool:
    try:
        output.plug_in(0).close()
    except UserError:
        return False
    return True


def report_vehicles(address: str) -> None:
    """As a scene does, with every measure changing in every frame."""
    measures = [name for name in Vehicle.__struct_fields__ if name.endswith(("_m", "_mps", "_mps2", "_deg"))]
    measures.remove("curvatures_per_m")
    with Client(address) as client:
        while True:
            client.send(Vehicle(**dict.fromkeys(measures, time.perf_counter() % 10)))
            time.sleep(FRAME_S)


def beside(stack: contextlib.ExitStack, *arguments: object) -> None:
    process = stack.enter_context(subprocess.Popen([sys.executable, "-m", *map(str, arguments)]))
    stack.callback(process.kill)


def stall_an_output(client: Client) -> None:
    client.command("set_output", 10, plugin="stuck", on=False, save=False)
    client.command("set_output", 10, plugin="stuck", argument="call:sleep", save=False)
    wait_for_plugin(client, "stuck", "on", 60)
    time.sleep(0.4)  # it hangs in its thirtieth call


def measure(rounds: int) -> None:
    load = psutil.getloadavg()[0]
    pad = "gamepad" if has_a_driver() else "no-device"
    with contextlib.ExitStack() as stack:
        folder = Folder(stack.enter_context(tempfile.TemporaryDirectory()))
        extra = {"stuck": "FaultyOutput", "no-device": "benchmarks.hub_outputs:PadsWithNoDevice"}
        env = install(folder, outputs=extra)
        env["PYTHONPATH"] += f"{os.pathsep}{Folder(__file__).parents[1]}"
        readers = {name: stack.enter_context(UdpReader()) for name in UDP_OUTPUTS}
        flags = [f"--{name}={reader.address}" for name, reader in readers.items()]
        hub = stack.enter_context(Hub(*flags, f"--output={pad}", f"--osc-in={free_port()}", env=env))
        client = stack.enter_context(Client(hub.address))
        beside(stack, "benchmarks.hub_outputs", "--vehicles", hub.address)
        for name, reader in readers.items():
            wait_until(reader.datagrams, 60, name)
        paths = stack.enter_context(paths_to_compare(hub))
        ratios = []
        for _ in range(rounds):
            stall_an_output(client)
            ratios.append(run_round(*paths))
            wait_for_plugin(client, "stuck", "stalled")
            assert all(reader.datagrams() for reader in readers.values())
            assert all(plugin_row(client, name)["status"] == "on" for name in (pad, *UDP_OUTPUTS))
    if load > 1:
        print(f"The load average was {load:.1f} at the start, so this also times other programs' turns.")
    if pad != "gamepad":
        print("This computer cannot make a virtual gamepad, so that output ran with no device.")
    print_delays(*paths)
    print(f"single rounds: {min(ratios):.2f} to {max(ratios):.2f}")
    print(f"hub with outputs / relay, medians: {ratio_of_medians(*paths):.2f} (target: at most 1.75)")


def run_round(*paths: Path) -> float:
    """The ratio of the second's median to the first's."""
    before = [len(path.delays_us) for path in paths]
    ends_s = time.perf_counter() + ROUND_S
    while time.perf_counter() < ends_s:
        for path in paths:
            path.run_block(BLOCK)
    first, second = (statistics.median(it.delays_us[at:]) for it, at in zip(paths, before, strict=True))
    return second / first


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Times a hub with every output on against a bare relay.")
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--vehicles", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.vehicles:
        report_vehicles(arguments.vehicles)
    else:
        measure(arguments.rounds)
