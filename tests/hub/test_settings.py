import re
from pathlib import Path

import msgspec
import pytest

from anywheel_hub.kinds import KIND_TABLE
from anywheel_hub.phrases import say
from anywheel_hub.settings import Settings, load_settings
from anywheel_hub.sources.serial_lines import Fault
from anywheel_protocol import KINDS, UserError

MANUAL = Path(__file__).parents[2] / "docs/reference/settings.md"


def test_the_manual_lists_every_setting_with_its_default(tmp_path: Path) -> None:
    (text,) = re.findall(r"```toml\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    (tmp_path / "hub.toml").write_text(text, "utf-8")
    assert load_settings(tmp_path / "hub.toml") == Settings()
    for table, values in msgspec.to_builtins(Settings()).items():
        assert table in text
        assert all(key in text for key in (values if isinstance(values, dict) else ()))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("version = 2", "version is 2, but must be 1"),
        ("[microbit]\ndead_zone = 10", "microbit.dead_zone is 10, but must be a number from 0 to 0.9"),
        ("[phone]\nlost_after_s = 0", "phone.lost_after_s is 0, but must be a number from 0.1 to 10"),
        ('[keyboard.keys]\nmode = ["C"]', "the window keeps c, r, i"),
        ('[keyboard.keys]\nmode = ["w"]', "'w' is bound to both up and mode"),
        ('[keyboard.keys]\nup = "z, up"', "Name each key"),
        ("[directions]\nrelease_at = 0.5", "from 0 to press_at"),
    ],
)
def test_a_bad_setting_names_its_file_key_and_allowed_values(tmp_path: Path, text: str, words: str) -> None:
    path = tmp_path / "mine.toml"
    path.write_text(text)
    with pytest.raises(UserError) as caught:
        load_settings(path)
    assert str(path) in str(caught.value) and words in str(caught.value)


def test_the_hub_knows_every_kind_of_the_protocol() -> None:
    assert list(KIND_TABLE) == list(KINDS)


def test_every_serial_fault_has_its_hint() -> None:
    assert all(fault.value in say.in_language("es") for fault in Fault)
