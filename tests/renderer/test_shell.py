"""The parts of the shell that need no window."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_protocol import Reading, SeatState, UserError
from anywheel_renderer.graphics.quality import quality_for
from anywheel_renderer.shell.options import parse_size
from anywheel_renderer.shell.overlay import help_rows, input_status
from anywheel_renderer.shell.pacing import Pacer


@given(st.lists(st.floats(0, 0.25), min_size=1))
def test_steps_follow_the_clock_whatever_the_frames(frames):
    pacer = Pacer(360, None)
    steps = [step for elapsed_s in frames for step in pacer.due(elapsed_s)]
    assert steps == list(range(1, len(steps) + 1))
    assert len(steps) + pacer.between == pytest.approx(sum(frames) * 360, abs=1e-6)


@given(st.text(max_size=14) | st.from_regex(r"\A\d{1,6} ?[xX] ?\d{1,6}\Z"))
def test_a_size_is_usable_or_refused(text):
    try:
        width, height = parse_size(text)
    except UserError as error:
        assert "1280x720" in str(error)
    else:
        assert 16 <= min(width, height) <= max(width, height) <= 8192


@pytest.mark.parametrize(
    ("renderer", "level"),
    [
        ("llvmpipe (LLVM 15.0.6, 256 bits)", "low"),
        ("D3D12 (Microsoft Basic Render Driver)", "low"),
        ("Intel(R) UHD Graphics 620", "medium"),
        ("NVIDIA GeForce RTX 3060/PCIe/SSE2", "high"),
    ],
)
def test_quality_follows_the_hardware(renderer, level):
    assert quality_for(renderer).name == level


@pytest.mark.parametrize(
    ("reading", "label"),
    [
        (Reading(), ("No input", "waiting for the hub")),
        (Reading(True, seats=[SeatState(0, "live", "phone", name="Blue")]), ("Phone · Blue", "connected")),
        (
            Reading(True, seats=[SeatState(0, "lost", "microbit", name="micro:bit")]),
            ("micro:bit", "not connected"),
        ),
        (Reading(True, seats=[SeatState(0, locked=True)]), ("No input", "locked")),
        (
            Reading(True, seats=[SeatState(0, "live", "phone", name="Kiwi", called=True, idle_left_s=17.2)]),
            ("Phone · Kiwi", "your turn: push Go · 0:18"),
        ),
        (Reading(True, seats=[SeatState(0, "live", "kazoo")]), ("kazoo", "connected")),
    ],
)
def test_the_label_names_the_input_and_whether_it_is_connected(reading, label):
    assert input_status(reading)[:2] == label


def test_the_help_shows_the_keys_that_the_hub_has_bound():
    azerty = {"left": ["left", "q"], "right": ["right", "d"]}
    assert help_rows([("left right", "drive.steer")], azerty)[0] == ("← →  /  Q D", "Steer")
