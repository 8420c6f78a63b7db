"""The real `anywheel hub` and `anywheel monitor`, as processes."""

import json
import random
import subprocess
import threading
import time
from pathlib import Path

import msgspec
import pytest
import zmq

from anywheel_hub.console import Console
from anywheel_protocol import Client, Feedback, HubError, Sample, codec
from anywheel_protocol.reading import SILENT_AFTER_NS
from tests.rigs.processes import ANYWHEEL, Hub, Phone, free_port, isolated_env, wait_for_seat, wait_until


def run(folder: Path, *args: str) -> subprocess.CompletedProcess[str]:
    env = {**isolated_env(folder), "PYTHONIOENCODING": "utf-8", "COLUMNS": "100"}
    return subprocess.run(
        [*ANYWHEEL, *args], env=env, cwd=folder, capture_output=True, encoding="utf-8", timeout=30
    )


def test_a_phone_drives_hears_back_and_goes_neutral_in_silence(hub: Hub, client: Client) -> None:
    wait_until(lambda: f"pairing code {hub.code}" in hub.output, what="the code to be printed")
    with Phone(hub) as phone:
        phone.hold(x=0.5, y=1)
        assert wait_for_seat(client, throttle=1, steer=0.5).name == "Blue"

        def hears_the_speed() -> bool:
            client.send(Feedback(seat=0, speed_mps=12.5))
            return bool(phone.receive("status")["speed_mps"] == 12.5)

        wait_until(hears_the_speed, what="feedback")
        phone.go_silent()
        assert wait_for_seat(client, status="lost").throttle == 0


def test_a_ramp_is_published_while_it_moves(client: Client) -> None:
    client.command("set_shaping", 10, kind="keyboard", lost_after_s=10)
    client.send(Sample("keyboard", "w1", 1, keys=["up"]))
    assert client.wait_for("keyboard:w1", 1, timeout_s=10)
    assert wait_for_seat(client, throttle=1).sample_seq == 1
    assert not client.wait_for("keyboard:w1", 2, timeout_s=0.002)


def test_a_reader_stalled_from_the_start_gets_current_state_and_every_press(hub: Hub) -> None:
    with Phone(hub) as phone, Client(hub.address) as watcher:
        phone.hold(presses={"action": 0})
        phone.hold(presses={"action": 5})
        wait_for_seat(watcher, status="live")
        with Client(hub.address) as stalled:
            time.sleep(0.5)  # the stall is the subject of this test
            for count in range(1, 101):
                phone.hold(x=count / 400, presses={"action": 5 + count})
                time.sleep(0.015)
            wait_for_seat(watcher, steer=0.25)
            newest_seq = watcher.latest().seq
            wait_until(lambda: watcher.latest().seq > newest_seq + 2, what="later snapshots")
            reading = stalled.latest()
            assert reading.connected and reading.seq >= newest_seq
            assert (reading.seat(0).steer, reading.seat(0).presses) == (0.25, {"action": 100})
            assert stalled.latest().seat(0).presses == {}


def test_a_client_outlives_hubs_with_no_phantom_press_or_stale_sample() -> None:
    port = free_port()
    with Client(f"127.0.0.1:{port}") as client:
        assert client.latest().seat(0).status == "waiting"
        with pytest.raises(HubError, match="No hub answers"):
            client.command("info", timeout_s=0.05)
        for seq in range(1, 5000):
            client.send(Sample("script", "stale", seq, y=1.0))
        expired = time.perf_counter() + 0.25
        seq, pressed = 1, 0
        for _ in range(2):
            with Hub(port=port) as hub:
                wait_until(lambda: time.perf_counter() > expired, what="unsent samples to expire")
                wait_for_seat(client)
                client.command("info", timeout_s=10)
                client.send(Sample("script", "s", seq, y=0.25, presses={"action": pressed}))
                client.send(Sample("script", "s", seq + 1, y=0.25, presses={"action": pressed + 3}))
                assert client.wait_for("script:s", seq + 1, timeout_s=10)
                assert client.latest().seat(0).presses == {"action": 3}
                assert [source["source"] for source in client.command("info", 10)["sources"]] == ["script:s"]
                seq, pressed = seq + 2, pressed + 3
                hub.kill()
            wait_until(lambda: not client.latest().connected, what="the hub to be missed")
            assert client.latest().seat(0).throttle == 0


def test_the_last_snapshot_of_a_dead_hub_is_not_fresh(hub: Hub, client: Client) -> None:
    with Phone(hub) as phone, Client(hub.address) as never_read, Client(hub.address) as stalled:
        phone.hold(y=1)
        wait_for_seat(stalled, throttle=1)
        wait_for_seat(client, throttle=1)
        read_ns = stalled.latest().time_ns
        late_ns = time.perf_counter_ns() - read_ns  # a reader takes a late snapshot for a slow clock
        hub.kill()
        stale_ns = time.perf_counter_ns() + SILENT_AFTER_NS + late_ns
        wait_until(lambda: not client.latest().connected, what="the hub to be missed")
        wait_until(lambda: time.perf_counter_ns() > stale_ns, what="its last snapshot to grow old")
        for reading in (never_read.latest(), stalled.latest()):
            assert (reading.connected, reading.seat(0).throttle) == (False, 0)


def test_a_new_client_can_post_at_once(hub: Hub, client: Client, monkeypatch: pytest.MonkeyPatch) -> None:
    # A busy hub can take longer to accept a connection than a closing client waits.
    monkeypatch.setattr("anywheel_protocol.client._CLOSING_MS", 10_000)
    monkeypatch.setattr("anywheel_protocol.client.SILENT_AFTER_NS", 10 * 10**9)
    with Client(hub.address) as brief:
        brief.post("pin", kind="gamepad")
    assert wait_for_seat(client, pinned="gamepad").name == "Gamepad"


def test_junk_on_every_port_is_counted_and_harms_nobody(hub: Hub, client: Client) -> None:
    chance = random.Random(2)
    junk = [b"", b"[" * 4000, b"\x91" * 4000, b"x" * 8000, *(chance.randbytes(40) for _ in range(100))]
    nan = {"v": 1, "type": "sample", "kind": "script", "id": "s", "seq": 2, "x": float("nan")}
    with zmq.Context() as context, context.socket(zmq.DEALER) as program, Phone(hub) as phone:
        program.connect(hub.address.requests)
        for data in junk:
            phone.send_bytes(data)
            program.send(data)
        program.send(codec.encode(Sample("phone", "1", 1, y=1.0)))
        program.send(codec.encode(Sample("script", "s", 1)))
        program.send(msgspec.msgpack.encode(nan))
        program.send(msgspec.msgpack.encode({"v": 1, "type": "command", "id": 7, "name": 5}))
        assert program.poll(10_000) and not codec.decode_reply(program.recv()).ok
        phone.hold(y=1)
        wait_for_seat(client, kind="phone", throttle=1)
    info = client.command("info", 10)
    assert info["dropped"] == len(junk) + 2
    assert [source["dropped"] for source in info["sources"] if source["kind"] == "script"] == [1]
    assert hub.stop() == 0
    assert "Traceback" not in hub.output


def test_a_blocked_console_blocks_nobody() -> None:
    unblocked, written = threading.Event(), []

    def write(data: bytes) -> None:
        unblocked.wait()
        written.append(data.strip())

    console = Console(write, "cp1252")
    for _ in range(5000):
        console.say("año \U0001f697\x1b[2J")
    unblocked.set()
    wait_until(lambda: written, what="a line")
    console.close()
    assert written[0] == b"a\xf1o ??[2J"


@pytest.mark.parametrize("offset", [0, 1])
def test_a_port_in_use_is_explained(hub: Hub, tmp_path: Path, offset: int) -> None:
    result = run(tmp_path, "hub", "--bind", "127.0.0.1", "--port", str(hub.port + offset))
    assert result.returncode == 2
    assert "is in use" in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("args", "words"),
    [(["--code", "12ab"], "4 to 12 digits"), (["--settings", "absent.toml"], "Cannot read absent.toml")],
)
def test_a_bad_option_is_explained(tmp_path: Path, args: list[str], words: str) -> None:
    result = run(tmp_path, "hub", "--bind", "127.0.0.1", "--port", str(free_port()), *args)
    assert result.returncode == 2
    assert words in result.stderr


def test_a_hub_started_by_hand_ignores_stdin_and_reads_the_users_settings(tmp_path: Path) -> None:
    (tmp_path / "hub.toml").write_text("[phone]\ninvert = true\n")
    port = free_port()
    command = [*ANYWHEEL, "hub", "--bind", "127.0.0.1", "--port", str(port), "--seats", "2"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, env=isolated_env(tmp_path)) as process:
        try:
            with Client(f"127.0.0.1:{port}") as client:
                wait_until(lambda: client.latest().seq > 5, 30, "heartbeats")
                assert len(client.latest().seats) == 2
                assert client.command("info", 10)["shaping"]["phone"]["invert"]
        finally:
            process.terminate()


def test_monitor_shows_sources_as_text_and_as_json(hub: Hub, client: Client, tmp_path: Path) -> None:
    with Phone(hub, name="[red]x\x1b[2J") as phone:
        phone.hold(x=0.5, y=1)
        wait_for_seat(client, throttle=1)
        table = run(tmp_path, "monitor", "--hub", str(hub.address), "--seconds", "0.1").stdout
        lines = run(tmp_path, "monitor", "--hub", str(hub.address), "--seconds", "1", "--json").stdout
    assert "[red]x?[2J" in table and "+0.50" in table and "████████" in table
    assert json.loads(lines.splitlines()[-1])["seats"][0]["steer"] == 0.5


def test_monitor_says_when_no_hub_answers(tmp_path: Path) -> None:
    result = run(tmp_path, "monitor", "--hub", f"127.0.0.1:{free_port()}", "--seconds", "0.1", "--json")
    assert (result.returncode, result.stdout) == (2, "")
    assert "No hub answered" in result.stderr
