"""`anywheel hub --play`, followed by real readers."""

import asyncio

import aiohttp
import pytest
import zmq
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs, to_builtins

from anywheel_hub.cli.hub import hub as hub_command
from anywheel_hub.recording.played_board import PlayedBoard
from anywheel_hub.recording.records import Configured, Header, Heard, HubRecording, Published
from anywheel_hub.settings import Network, Settings, Shaping
from anywheel_protocol import Client, HubError, Sample, SeatState, Snapshot, UserError, codec
from anywheel_protocol.recording import Writer
from tests.rigs.processes import Hub, wait_for_seat, wait_until
from tests.rigs.simulator import SMALL, Simulator

STEP_NS = 20_000_000
STEPS = 15
HEADER = Header("0", "2026-01-01T00:00:00+00:00", 0, 1, Settings())


class PlayingHub(Hub):
    """Entering does not wait for an answer, since the first reader starts the recording."""

    def _info(self, client):
        client.close()
        return {"join": {"code": ""}}


def drive():
    """Full throttle while steering further and further, with one press half way."""
    yield Configured(0, Settings(phone=Shaping(curve=2.0)))
    for step in range(1, STEPS + 1):
        time_ns, steer = step * STEP_NS, step / 100
        presses = {"action": 1} if step > STEPS // 2 else {}
        seat = SeatState(0, "live", "phone", "phone:1", "Blue", steer, 1.0, presses=presses)
        yield Heard(time_ns, "phone:1", "phone", "Blue", step, 0, {"x": steer}, steer, 1.0, 0.0, ())
        seat = structs.replace(seat, sample_seq=step, sample_time_ns=time_ns)
        yield Published(time_ns, Snapshot("recorded", 1000 + step, time_ns, [seat]))


def write(path, records):
    writer = Writer(path, "hub", structs.asdict(HEADER), pytest.fail)
    for record in records:
        writer.write(record)
    writer.close()
    return path


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return write(tmp_path_factory.mktemp("play") / "drive.awr", drive())


@pytest.fixture(scope="module")
def looping(recording):
    with PlayingHub("--play", recording, "--loop") as hub, Client(hub.address) as client:
        wait_for_seat(client, timeout_s=30, status="live")
        yield hub


def test_a_cut_recording_plays_up_to_the_cut_and_ends_in_neutral(recording, tmp_path):
    (tmp_path / "cut.awr").write_bytes(recording.read_bytes()[:-20])
    seen = []
    with (
        PlayingHub("--play", tmp_path / "cut.awr") as hub,
        zmq.Context() as context,
        context.socket(zmq.SUB) as reader,
    ):
        reader.subscribe(b"")
        reader.connect(hub.address.stream)
        assert hub.process.wait(30) == 0
        while reader.poll(50):
            seen.append(codec.decode_snapshot(reader.recv()))
    live = {s.seats[0].sample_seq: s for s in reversed(seen) if s.seats[0].status == "live"}
    assert [live[step].seats[0].steer for step in sorted(live)] == [step / 100 for step in range(1, STEPS)]
    assert [snapshot.seq for snapshot in seen] == list(range(seen[0].seq, seen[-1].seq + 1))
    assert seen[0].hub != "recorded" and seen[0].seq < 1000
    offsets_ns = {s.seats[0].sample_time_ns - step * STEP_NS for step, s in live.items()}
    assert len(offsets_ns) == 1  # so each left no earlier than it was due
    assert seen[-1].seats == [SeatState(held=[], presses={"action": 1})]
    assert "cut or damaged" in hub.output and "Every control is neutral" in hub.output


def test_a_page_reads_the_stream_and_each_pass_presses_once(looping):
    async def totals_by_pass():
        passes = []
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"http://127.0.0.1:{looping.port}/stream") as stream,
        ):
            while len(passes) < 3:
                seat = (await stream.receive_json(timeout=10))["seats"][0]
                if seat["sample_seq"] > STEPS // 2 and seat["presses"]["action"] not in passes:
                    passes.append(seat["presses"]["action"])
        return passes

    first, *later = asyncio.run(asyncio.wait_for(totals_by_pass(), 30))
    assert later == [first + 1, first + 2]


def test_info_shows_the_recording_and_nothing_else_drives(looping):
    with Client(looping.address) as client:
        wait_for_seat(client, status="live")
        client.send(Sample("script", "intruder", 1, x=-1.0))

        def info_with_the_recorded_curve():  # each pass starts from the header's settings
            info = client.command("info", timeout_s=10)
            return info if info["shaping"]["phone"]["curve"] == 2.0 else None

        info = wait_until(info_with_the_recorded_curve)
        with pytest.raises(HubError, match="playing a recording"):
            client.command("pin", timeout_s=10, kind="script")
    assert [source["name"] for source in info["sources"]] == ["Blue"]
    assert info["playback"]["status"] == "playing"


def test_a_scene_follows_the_recording(looping):
    with Simulator(looping.address, "--headless", *SMALL, scene="rover") as scene:
        wait_until(lambda: any(row["speed_mps"] > 0.1 for row in scene.rows()), 30, "the robot to move")


def test_a_stall_in_the_recording_is_neutral():
    board = PlayedBoard(HEADER, Network())
    board.play(list(drive())[-1], 0)
    assert [board.snapshot(ms * 10**6).seats[0].throttle for ms in (200, 300)] == [1.0, 0.0]


def test_a_recording_cannot_open_the_hub_to_the_network():
    opened = Settings(network=Network(open_stream=True, open_requests=True))
    board = PlayedBoard(structs.replace(HEADER, settings=opened), Network())
    assert board.settings.network == Network()
    board.play(Configured(0, opened), 0)
    assert board.settings.network == Network()


@given(st.data())
def test_a_record_with_any_wrong_value_is_played_skipped_or_a_cut(recording, data):
    plain = to_builtins(data.draw(st.sampled_from(list(drive())[:3])))
    wrong = st.none() | st.integers(-9, 2**63) | st.text(max_size=3) | st.just([1]) | st.just({"a": 1})
    plain[data.draw(st.sampled_from(sorted(plain)))] = data.draw(wrong)
    recording.with_name("odd.awr").unlink(missing_ok=True)
    board = PlayedBoard(HEADER, Network())
    for record in HubRecording(write(recording.with_name("odd.awr"), [plain])):
        board.play(record, 0)
    assert codec.decode_snapshot(codec.encode(board.snapshot(0))).hub == board.id


def test_flags_that_do_not_go_together_say_so(recording, tmp_path):
    for flags, message in (
        (["--loop"], "--loop needs a recording"),
        (["--export", tmp_path / "a.csv"], "--export needs a recording"),
        (["--play", recording, "--record", tmp_path / "a.awr"], "--record is for a live hub"),
        (["--play", tmp_path / "missing.awr"], "Cannot read"),
        (["--play", write(tmp_path / "empty.awr", [])], "nothing to play"),
    ):
        with pytest.raises(UserError, match=message):
            hub_command.main(map(str, flags), standalone_mode=False)
