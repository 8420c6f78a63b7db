"""Reading a scenario's file: its options and formulas, and what is said of each mistake."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_protocol.trial import SCENARIO_TASKS
from anywheel_renderer.drive.scenarios.cues import CUES
from anywheel_renderer.drive.scenarios.formulas import Formulas
from anywheel_renderer.drive.scenarios.loading import load_scenario
from anywheel_renderer.drive.scenarios.moves import MOVES
from anywheel_renderer.drive.scenarios.rehearsal import rehearse
from anywheel_renderer.drive.scenarios.toml_reader import name_of
from anywheel_renderer.drive.scenarios.triggers import TRIGGERS
from tests.rigs.scenarios import Scripted, spec_of, write

ROOT = Path(__file__).parents[3]
EXAMPLE = (ROOT / "examples/scenarios/lorry.toml").read_text()


def edited(folder, *changes):
    text = EXAMPLE
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    (folder / "lorry.toml").write_text(text, encoding="utf-8")
    return folder / "lorry.toml"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "", "version is missing"),
        ("version = 1", "version = 2", "version is 2.*Update Anywheel"),
        ('"motorway"', '"motorwya"', "motorwya.*motorway"),
        ('trigger = "ttc"', 'trigger = "tcc"', "events.pulls_out: There is no trigger tcc. Did you mean ttc"),
        ('trigger = "ttc", ', "", 'Each table in `when` needs trigger = "NAME"'),
        ('action = "wait"', 'action = "sleep"', "no action sleep.*vary_speed"),
        ('actor = "lorry", below', 'actor = "Lory", below', "no actor Lory. Did you mean lorry"),
        ('hazard = "lorry"', 'hazard = "bus"', "no actor bus"),
        ('hazard = "lorry"', 'hazard = "participant"', "cannot be their own hazard"),
        ('event = "pulls_out"', 'event = "pull_out"', "events.fog: .*no event pull_out"),
        ('name = "fog"', 'name = "pulls_out"', "name pulls_out is taken"),
        ('name = "fog"', 'name = "thick fog"', "no spaces"),
        ("seconds = 3", "second = 3", "action lane_change: .*second.*seconds"),
        ("seconds = 7", "seconds = -7", "action wait: .*from 0 to 7200"),
        ("lane = 2, s", "lane = 7, s", "events.pulls_out: There is no lane 7. The road has 3"),
        ("kmh = 80", "kmh = 800", "actors.lorry: kmh.*from 0 to 250"),
        ("at_m = 150", "", "actors.lorry: It has no place"),
        ("at_m = 150", "at_m = 150\ngap_m = 3", "only one of at_m, gap_m"),
        ("at_m = 150", 'ahead_of = "lorry"\ngap_m = 3', "placed from lorry, which has no place yet"),
        ("at_m = 150", 'at_m = 150\ncolour = "mauve"', "mauve is no colour"),
        ("at_m = 150", 'at_m = 150\nshow = "red"', "lorry cannot show red"),
        ("at_m = 150", "at_m = 150\ncopies = 999", "actors.lorry: copies.*from 0 to 100"),
        ("= ttc_s", "= ttc", "uses ttc, which is not one of the options: speed_kmh, ttc_s"),
        ("= ttc_s", "= ttc_s / 0", "`ttc_s / 0` cannot be worked out"),
        ("= ttc_s", "= __import__('os')", "cannot be worked out"),
        ('"= ttc_s"', '"ttc_s"', 'write "= ttc_s"'),
        ("ttc_s = 3.5", "ttc_s = { default = 3.5, max = 2 }", "ttc_s.*at most 2"),
        ("[options]", 'extensions = ["lost.py"]\n[options]', "lost.py"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        Scripted(edited(tmp_path, old, new))


def test_mistakes_in_several_events_are_named_together(tmp_path):
    with pytest.raises(UserError, match=r"lorry.toml: events.pulls_out: .*\n.*lorry.toml: events.fog: "):
        Scripted(edited(tmp_path, "seconds = 3", "secs = 3", '"fog", seconds', '"snow", seconds'))


def test_a_place_beyond_the_road_is_refused(tmp_path):
    with pytest.raises(UserError, match="at_m = 5000 is not on the road, which runs from -60 to 2640"):
        Scripted(edited(tmp_path, '"motorway"', '"street"', "at_m = 150", "at_m = 5000"))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def broken(:", r"lab.py:2: "),
        ("import numpi", r"lab.py:2: ModuleNotFoundError"),
        (
            "class Soon(Trigger):\n  def holds(self, run): return run.tme_s",
            r"lab.py:3: AttributeError.*tme_s",
        ),
        ("class Soon(Trigger):\n  pass", r"Soon needs a method holds"),
        ("class Time(Trigger):\n  def holds(self, run): return True", r"name time is taken"),
    ],
)
def test_a_fault_in_a_python_file_is_named_by_its_line(tmp_path, code, message):
    (tmp_path / "lab.py").write_text(f"from anywheel.scenarios import Trigger\n{code}\n")
    path = write(tmp_path, 'extensions = "lab.py"\nend = { trigger = "soon" }')
    with pytest.raises(UserError, match=message):
        rehearse(spec_of(path), quiet=True)


def test_options_may_be_as_they_were_typed(tmp_path):
    scenario = load_scenario(
        spec_of(
            edited(tmp_path, "3.5", '"3.5"', "lane,", "lane at {speed_kmh} km/h,"),
            **{"Speed-KMH": "92,5", "seed": "7"},
        )
    )
    assert scenario.options == {"seed": 7, "speed_kmh": 92.5, "ttc_s": 3.5}
    assert "lane at 92.5 km/h" in scenario.instructions
    with pytest.raises(UserError, match=r"no option speed. The options are: seed, speed_kmh, ttc_s"):
        load_scenario(spec_of(edited(tmp_path), speed=1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_notepad_reads_the_same(tmp_path, encoding):
    text = EXAMPLE.replace('"Motorway"', '"Autov\u00eda"').replace("trigger =", "Trigger =")
    (tmp_path / "A.TOML").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    saved, clean = (load_scenario(spec_of(path)) for path in (tmp_path / "A.TOML", edited(tmp_path)))
    assert (saved.title, saved.init) == ("Autov\u00eda", clean.init)


def test_words_come_in_the_users_language(monkeypatch):
    monkeypatch.setenv("ANYWHEEL_LANG", "es")
    assert load_scenario(DriveSpec(task="cut-in")).title == "Autopista"


def test_a_rehearsal_tells_when_events_begin_and_which_never_do(tmp_path):
    (first, _) = rehearse(spec_of(edited(tmp_path)), quiet=True).facts()["events"]
    assert first["time_s"] == pytest.approx((150 - 7.6 / 2 - 4.2 / 2) / (30 / 3.6) - 3.5, abs=0.02)
    slow = rehearse(spec_of(edited(tmp_path, "[options]", "time_limit_s = 5\n[options]")), quiet=True)
    assert re.search("never began: pulls_out, fog.*time limit of 5 s", " ".join(slow.warnings()))


@pytest.mark.long
@pytest.mark.parametrize("task", SCENARIO_TASKS)
def test_a_ready_task_has_all_its_hazards_at_the_ends_of_its_options(task):
    ends = {"pedestrian": (20, 80, 8), "cut-in": (50, 130, 6)}.get(task, (30, 130, 3))
    for speed_kmh, events in ((ends[0], 1), ends[1:]):
        options = {"speed_kmh": speed_kmh, "events": events}
        found = rehearse(DriveSpec(OWN_COURSE, task=task, task_options=options), quiet=True)
        assert (found.warnings(), sum(it.hazard for it in found.occurrences)) == ([], events)


def test_the_manual_lists_every_trigger_and_action_with_its_keys():
    rows = (ROOT / "docs/reference/scenarios.md").read_text(encoding="utf-8").splitlines()
    for kind in (*TRIGGERS, *MOVES, *CUES):
        own = [row for row in rows if row.startswith(f"| `{name_of(kind)}` |")]
        assert any(all(f"`{key}`" in row for key in kind.__struct_fields__) for row in own), kind


@given(st.text("0123456789.+-*/%() ,nx", max_size=20) | st.text(max_size=10))
def test_any_formula_gives_a_number_or_is_refused(formula):
    with suppress(UserError):
        assert isinstance(Formulas({"n": 2}, random.Random(1)).fill(f"={formula}"), int | float)


VALUES = [
    "0",
    "-1",
    "1e400",
    "nan",
    '""',
    '"="',
    '"{"',
    "[]",
    "{}",
    "[[]]",
    "[{}]",
    "true",
    "1979-05-27",
    '"lorry"',
]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([*re.finditer(r'(?<== )("[^"]*"|[\d.]+|true)', EXAMPLE)]), st.sampled_from(VALUES))
def test_any_value_in_any_place_is_read_or_refused(tmp_path, found, value):
    (tmp_path / "odd.toml").write_text(EXAMPLE[: found.start()] + value + EXAMPLE[found.end() :])
    with suppress(UserError):
        assert len(load_scenario(spec_of(tmp_path / "odd.toml")).entities) == 2
