"""Our outputs and OSC in, in a real hub, with python-osc and lfs-insim at the other end."""

import asyncio
import math
import statistics
from itertools import pairwise

import lfs_insim
import pytest
from lfs_insim.packets import OutGaugePack, OutSimPack
from pytest import approx
from pythonosc.udp_client import SimpleUDPClient

from anywheel_protocol import Client, Vehicle
from tests.rigs.plugins import plugin_row, wait_for_plugin
from tests.rigs.processes import Hub, Phone, free_port, wait_for_seat, wait_until
from tests.rigs.simulator import SMALL, Simulator, run_anywheel
from tests.rigs.udp_reader import UdpReader


def test_osc_drives_and_every_udp_output_follows_and_comes_to_rest():
    port = free_port()
    with (
        UdpReader() as osc,
        UdpReader() as gauge,
        UdpReader() as sim,
        Hub(
            *("--osc", osc.address, "--osc-in", f"{port},hold=0.5"),
            *("--outgauge", gauge.address, "--outsim", f"{sim.address},id=7"),
        ) as hub,
        Client(hub.address) as client,
        SimpleUDPClient("127.0.0.1", port) as sender,
    ):
        gauges, motions = [], []

        def has_all_arrived():
            for address, value in (("/anywheel/steer", -0.5), ("/anywheel/throttle", 1), ("/dist", 37)):
                sender.send_message(address, value)
            client.send(Vehicle(speed_mps=12.5, roll_deg=20))
            gauges.extend(map(OutGaugePack.unpack, gauge.datagrams()))
            motions.extend(map(OutSimPack.unpack, sim.datagrams()))
            read = {address.removeprefix("/anywheel/seat/0/"): it for address, it in osc.osc().items()}
            wanted = {"steer": [-0.5], "throttle": [1], "channel/dist": [37], "vehicle/speed_mps": [12.5]}
            newest = gauges and motions and (gauges[-1].Speed, motions[-1].Roll, motions[-1].ID)
            is_read = all(read.get(name) == it for name, it in wanted.items())
            return is_read and newest == (12.5, approx(math.radians(20)), 7)

        def is_level():
            motions.extend(map(OutSimPack.unpack, sim.datagrams()))
            return motions[-1].Roll == 0

        wait_until(has_all_arrived, 60, "every output")
        wait_until(is_level)
        assert any(0.1 < each.Roll < 0.25 for each in motions)
        assert OutGaugePack.unpack(gauge.datagrams()[-1]).Speed == 0
        for name in ("live", "steer", "throttle", "channel/dist", "vehicle/speed_mps"):
            osc.wait_for_osc(name, 0)


@pytest.mark.long
def test_the_output_pointed_at_the_input_holds_no_seat():
    port = free_port()
    with Hub("--osc", port, "--osc-in", port) as hub, Client(hub.address) as client, Phone(hub) as phone:
        phone.hold(1.0, 1.0)
        wait_until(lambda: "OSC: A hub's own output is coming in" in hub.output, 30)
        phone.go_silent()
        wait_for_seat(client, status="lost", steer=0, throttle=0)
        assert [source["kind"] for source in client.command("info", 5)["sources"]] == ["phone"]


def test_a_mistyped_address_ends_the_command(tmp_path):
    done = run_anywheel(tmp_path, "hub", "--outgauge", "localhost")
    assert done.returncode == 2 and "--outgauge: “localhost” is not an address" in done.stderr


@pytest.mark.long
def test_a_port_in_use_is_named_and_the_hub_goes_on():
    with UdpReader() as other, Hub("--osc-in", other.address) as hub, Client(hub.address) as client:
        wait_until(lambda: "Another program listens on UDP port" in hub.output, 30)
        assert plugin_row(client, "outsim")["status"] == "off"


async def listen_to_a_right_turn():
    gauges, motions = [], []
    async with lfs_insim.OutGauge(0, errors="raise") as gauge, lfs_insim.OutSim(0, errors="raise") as sim:
        gauge.on.OutGaugePack(lambda packet: gauges.append(packet))
        sim.on.OutSimPack(lambda packet: motions.append(packet))

        def drive():
            with (
                Hub("--outgauge", f"127.0.0.1:{gauge.port}", "--outsim", f"127.0.0.1:{sim.port}") as hub,
                Client(hub.address) as client,
                Phone(hub) as phone,
                Simulator(hub.address, "--headless", *SMALL) as simulator,
            ):
                for name in ("outgauge", "outsim"):
                    wait_for_plugin(client, name, "on")
                phone.hold(0.0, 1.0)
                simulator.wait_for(lambda row: row["speed_mps"] > 10, "speed", 90)
                phone.hold(0.3, 0.5)
                start = simulator.rows()[-1]["time_s"]
                simulator.wait_for(lambda row: row["time_s"] > start + 3, "the turn", 90)
                packets = gauges.copy(), motions.copy()
                simulator.wait_for(lambda row: True, "the log to catch up with the packets", 90)
                return simulator.rows(), *packets

        return await asyncio.to_thread(drive)


@pytest.mark.long
def test_lfs_insim_reads_a_real_drive():
    rows, gauges, motions = asyncio.run(listen_to_a_right_turn())
    assert all(one.Time <= other.Time for packets in (gauges, motions) for one, other in pairwise(packets))

    gauge = [each for each in gauges if each.Speed > 0][-1]
    row = min(rows[-120:], key=lambda row: abs(row["speed_mps"] - gauge.Speed))
    assert (gauge.Speed, gauge.RPM) == (approx(row["speed_mps"], rel=0.01), approx(row["rpm"], rel=0.05))
    assert (gauge.Gear, gauge.Throttle, gauge.Brake) == (row["gear"] + 1, approx(0.5), 0)

    def ahead(packet, vector):
        return vector.Y * math.cos(packet.Heading) - vector.X * math.sin(packet.Heading)

    def rightward(packet, vector):
        return vector.X * math.cos(packet.Heading) + vector.Y * math.sin(packet.Heading)

    pulling_away = [each for each in motions if 3 < ahead(each, each.Vel) < 8]
    assert statistics.median(ahead(each, each.Accel) for each in pulling_away) > 1
    assert statistics.median(each.Pitch for each in pulling_away) > motions[0].Pitch  # the nose lifts

    turning = [each for each in motions if ahead(each, each.Vel) > 8][-1]
    row = min(rows, key=lambda row: math.dist((row["x_m"], row["y_m"]), metres(turning)))
    assert metres(turning) == approx((row["x_m"], row["y_m"]), abs=0.3)
    speed_mps, yaw_rate = ahead(turning, turning.Vel), turning.AngVel.Z
    assert speed_mps == approx(row["speed_mps"], rel=0.03)
    assert yaw_rate == approx(math.radians(row["yaw_rate_dps"]), rel=0.05) and yaw_rate < -0.1
    assert rightward(turning, turning.Accel) == approx(-speed_mps * yaw_rate, rel=0.25)
    assert turning.Roll < -0.005  # the body leans out of the turn, to its left


def metres(packet):
    return (packet.Pos.X / 65536, packet.Pos.Y / 65536)
