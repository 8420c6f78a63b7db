"""OutGauge and OutSim, as lfs-insim reads them."""

import math
from contextlib import closing

from lfs_insim.packets import DL, OG, OutGaugePack, OutSimPack
from pytest import approx

from anywheel_hub.live_for_speed.outputs import OutGauge
from anywheel_hub.live_for_speed.packets import gauge_packet, sim_packet
from anywheel_protocol import Snapshot, Vehicle
from tests.rigs.udp_reader import UdpReader


def xyz(vector):
    return (vector.X, vector.Y, vector.Z)


def test_the_gauges():
    car = Vehicle(2, speed_mps=-3.5, rpm=6400, redline_rpm=6500, gear=-1, throttle=0.5, handbrake=True, lap=2)
    data = gauge_packet(car, 2**32 + 5, 0)
    read = OutGaugePack.unpack(data)
    assert (len(data), read.Time, read.ID, read.Car, read.PLID) == (92, 5, None, "ANY", 3)
    assert (read.Speed, read.RPM, read.Gear, read.Throttle, read.Brake) == (3.5, 6400, 0, 0.5, 0)
    assert (read.Display1, read.Display2, read.Flags) == ("0.0 km", "Lap 2", OG.KM | OG.BAR)
    assert read.ShowLights == 1 << DL.SHIFT | 1 << DL.HANDBRAKE
    read = OutGaugePack.unpack(gauge_packet(Vehicle(gear=1, abs_active=True, traction_active=True), 0, 7))
    assert (read.Gear, read.ShowLights, read.ID) == (2, 1 << DL.ABS | 1 << DL.TC, 7)


def test_a_car_that_faces_west_and_climbs_with_its_right_side_down():
    car = Vehicle(x_m=1.5, y_m=-2, z_m=1e9, yaw_deg=180, pitch_deg=-10, roll_deg=5, vx_mps=-9, ay_mps2=2)
    data = sim_packet(car, 5, 0)
    read = OutSimPack.unpack(data)
    assert (len(data), read.Time) == (64, 5)
    assert [math.degrees(each) for each in (read.Heading, read.Pitch, read.Roll)] == approx([90, 10, 5])
    assert (xyz(read.Vel), xyz(read.Accel)) == ((-9, 0, 0), (0, 2, 0))
    assert xyz(read.Pos) == (98304, -131072, 2**31 - 1)


def test_facing_north_the_spin_is_the_rate_of_pitch_roll_and_heading():
    car = Vehicle(yaw_deg=90, roll_rate_dps=10, pitch_rate_dps=20, yaw_rate_dps=30)
    read = OutSimPack.unpack(sim_packet(car, 0, 9))
    assert (read.Heading, read.ID) == (0, 9)
    assert [math.degrees(each) for each in xyz(read.AngVel)] == approx([-20, 10, 30])


def test_waiting_for_another_seat_names_it_as_the_dashboard_does():
    with UdpReader() as reader, closing(OutGauge(f"{reader.address},seat=1")) as output:
        output.send(Snapshot("hub", 1, 0, []), {0: Vehicle(0, speed_mps=5)})
        assert "the car of seat 2" in output.note and "seat=1 counts from 0" in output.note
        assert reader.datagrams() == []
