"""Mappings at work in the hub, their commands, and their place in the settings file."""

import pytest
from pytest import approx

from anywheel_hub.links.serial_sources import SerialSources
from anywheel_hub.mapping.mapping_commands import MappingCommands
from anywheel_hub.settings import load_settings
from anywheel_hub.settings_file import SettingsFile, Whole, write_changes
from anywheel_protocol import UserError
from tests.rigs.bench import Bench

WHEEL = {
    "left": {"channel": "wheel", "rest": 500, "full": 1000},
    "right": {"channel": "wheel", "rest": 500, "full": 0},
}
GAS = {"throttle": {"channel": "gas", "rest": 800, "full": 200}}
BUTTON = {"action": {"channel": "b1", "rest": 1, "full": 0}}


def plug(bench, source_id="board:COM5"):
    port = SerialSources(bench.board, source_id, print, bench.now_ns)
    port.feed(b"\n", bench.now_ns)
    return lambda line: lambda: port.feed(f"{line}\n".encode(), bench.now_ns)


@pytest.mark.parametrize("source", ["board:COM5", "script:s"])
def test_any_source_with_channels_drives_by_its_mapping_and_rests_in_silence(source):
    bench = Bench(mapping={source: WHEEL | GAS | BUTTON})
    line = plug(bench)

    def send(**channels):
        if source == "script:s":
            return lambda: bench.script(channels=channels)
        return line(",".join(f"{name}:{value}" for name, value in channels.items()))

    bench.run(0.3, send(wheel=500, gas=800, b1=1))
    assert not bench.board.sources[source].has_acted
    bench.run(0.04, send(wheel=250, gas=350, b1=0))
    seat = bench.seat()
    assert (seat.steer, seat.throttle, seat.channels["gas"]) == (0.5, 0.75, 350)
    bench.run(0.3, send(wheel=250, gas=350, b1=0))
    assert set(bench.seat().held) == {"right", "up", "action"}
    assert bench.seat().presses == {"right": 1, "up": 1, "action": 1}
    bench.run(0.4)
    assert (bench.seat().steer, bench.seat().throttle, bench.seat().held) == (0, 0, ())


def test_a_channel_that_stops_alone_lets_go_of_its_pedal():
    bench = Bench(mapping={"board:COM5": WHEEL | GAS})
    line = plug(bench)
    bench.run(0.5, line("wheel:0"), line("gas:200"))
    assert bench.seat().throttle == 1
    bench.run(0.35, line("wheel:0"))
    assert (bench.seat().steer, bench.seat().throttle) == (1, 0)


def test_a_micro_bit_keeps_what_is_not_mapped_and_the_shaping_follows_the_mapping():
    bench = Bench(mapping={"microbit:m": GAS}, microbit={"dead_zone": 0})
    bench.run(0.1, lambda: bench.serial(b"x:512,ab:-1,gas:500\n"))
    assert 0 < bench.seat().throttle < 0.3
    bench.run(1, lambda: bench.serial(b"x:512,ab:-1,gas:500\n"))
    assert (bench.seat().steer, bench.seat().throttle, bench.seat().brake) == (0.5, 0.5, 1)


def test_a_joysticks_pull_up_button_named_b_is_no_throttle_once_it_is_mapped():
    stick = {
        "left": {"channel": "x", "rest": 512, "full": 0},
        "action": {"channel": "b", "rest": 1, "full": 0},
    }
    bench = Bench(mapping={"board:COM5": stick})
    bench.run(0.5, plug(bench)("x:512,y:512,b:1"))
    seat = bench.seat()
    assert (seat.status, seat.steer, seat.throttle, seat.held) == ("live", 0, 0, ())


class Host:
    def __init__(self, path):
        self.bench, self.path, self.file = Bench(), path, SettingsFile(path)
        self.commands = MappingCommands(self.bench.commands, self.bench.board, self.file)
        self.line = plug(self.bench)

    def hold(self, line, seconds=1.3):
        self.bench.run(seconds, self.line(line), lambda: self.commands.tick(self.bench.now_ns))

    def learn(self, action, **args):
        return self.bench.command("learn_mapping", action=action, **args)

    def saved(self):
        self.file.close()
        return load_settings(self.path)


def test_a_mapping_is_learnt_at_rest_and_saved_beside_what_the_host_wrote(tmp_path):
    (tmp_path / "hub.toml").write_text("# Ours\n[phone]\ncurve = 2.0\n")
    host = Host(tmp_path / "hub.toml")
    assert "no channels" in host.learn("start", source="board:COM5").error
    host.hold("wheel:500,gas:800,b1:1")
    host.bench.command("set_mapping", source="board:COM5", mapping=GAS)
    host.learn("start", source="board:COM5")
    assert "rest comes first" in host.learn("skip").error
    for step, line in (("rest", "wheel:500,gas:800"), ("left", "wheel:1000"), ("right", "wheel:0")):
        host.hold(f"{line},b1:1", 0.1)
        host.learn("next", step=step)
        host.hold(f"{line},b1:1")
        assert not host.learn("skip", step=step).result["learning"]["measuring"]  # a late double click
    host.hold("wheel:0,gas:200,b1:1")
    assert (host.bench.seat().steer, host.bench.seat().throttle) == (0, 0)
    host.learn("skip")
    host.learn("skip")
    host.hold("wheel:500,gas:800,b1:0", 0.1)
    assert host.learn("finish").result == {"learning": None}
    host.hold("wheel:250,gas:500,b1:1")
    assert (host.bench.seat().steer, host.bench.seat().throttle) == approx((0.5, 0.5))
    assert host.bench.command("info").result["mappings"] == {"board:COM5": WHEEL | GAS | BUTTON}
    assert host.saved().mapping == host.bench.board.settings.mapping
    text = host.path.read_text()
    assert text.startswith("# Ours\n[phone]\ncurve = 2.0\n")
    assert '[mapping."board:COM5"]\nleft = {channel = "wheel", rest = 500.0, full = 1000.0}\n' in text


@pytest.mark.parametrize("how", ["cancel", "walk away"])
def test_a_lesson_that_is_left_changes_nothing(tmp_path, how):
    host = Host(tmp_path / "hub.toml")
    host.hold("gas:200")
    host.bench.command("set_mapping", source="board:COM5", mapping=GAS)
    host.learn("start", source="board:COM5")
    host.learn("cancel") if how == "cancel" else host.commands.tick(host.bench.now_ns + 301 * 10**9)
    host.hold("gas:200")
    assert host.bench.seat().throttle == 1
    assert "Start it again" in host.learn("next").error


@pytest.mark.parametrize(
    "written",
    [
        '[mapping."board:COM5".brake]\nchannel = "b"\nrest = 0\nfull = 1\n[phone]\n[mapping.other]\n',
        '[Mapping]\n"board:COM5".brake = {channel = "b", rest = 0, full = 1}\nother = {}\n',
        'mapping = {"board:COM5" = {brake = {channel = "b", rest = 0, full = 1}}, other = {}}\n',
    ],
)
@pytest.mark.parametrize("mapping", [GAS, None])
def test_a_mapping_is_replaced_or_forgotten_whole_however_it_was_written(tmp_path, written, mapping):
    (tmp_path / "hub.toml").write_text(written)
    host = Host(tmp_path / "hub.toml")
    host.bench.command("set_mapping", source="board:COM5", mapping=mapping)
    saved = {source: list(each.travels()) for source, each in host.saved().mapping.items()}
    assert saved == {"other": []} | ({"board:COM5": ["throttle"]} if mapping else {})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[mapping.x]\nbrake = {channel = "b", rest = 3, full = 3}', "rest and full different"),
        ('[mapping.x]\nbreak = {channel = "b", rest = 0, full = 3}', "mapping.x.brake"),
        ('[mapping.x]\nbrake = {channel = "b", rest = 0}', "mapping.x.brake.full"),
        ('[partner.x]\ngives = ["pedals"]', "either seat or follows"),
        ('[partner.x]\nseat = 0\ngives = ["gas"]', "'pedals'"),
    ],
)
def test_a_slip_in_the_file_is_named(tmp_path, text, words):
    (tmp_path / "hub.toml").write_text(text)
    with pytest.raises(UserError, match=words):
        load_settings(tmp_path / "hub.toml")


@pytest.mark.parametrize("source", [r"board:\\.\COM10", 'script:a "b".c', "script:ñ\x1b\n"])
def test_any_id_is_saved_as_it_is(tmp_path, source):
    write_changes(tmp_path / "hub.toml", {"mapping": {source: Whole(GAS)}})
    assert list(load_settings(tmp_path / "hub.toml").mapping) == [source]
