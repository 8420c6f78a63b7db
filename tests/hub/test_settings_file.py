"""Saving keeps what the user wrote, however they wrote it."""

import contextlib
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_hub.settings import load_settings
from anywheel_hub.settings_file import SettingsFile, write_changes
from anywheel_protocol import UserError
from tests.rigs.processes import wait_until

LAYOUTS = [
    "# mío\n[phone]\ncurve = 3 # why\n\n[seats]\nkeep_s = 9\n",
    "# mío\n[Phone]\nCurve = '3,5' # why\nDead-Zone = 0\n[SEATS]\nkeep_s = 9",
    "# mío\nphone.curve = 3 # why\nseats.keep_s = 9\nphone.invert = false\n",
    "# mío\nphone = { curve = 3 } # why\nseats = { keep_s = 9 }\n",
    "# mío\n[keyboard.keys]\nup = ['z'] # why\n[seats]\nkeep_s = 9\n",
]


@given(
    layout=st.sampled_from(LAYOUTS),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n"]),
    dead_zone=st.floats(0, 0.9),
)
def test_comments_and_other_keys_are_kept(tmp_path_factory, layout, encoding, newline, dead_zone):
    path = tmp_path_factory.mktemp("settings") / "hub.toml"
    path.write_text(layout, encoding, newline=newline)
    write_changes(path, {"phone": {"dead_zone": dead_zone, "curve": 2.0}, "keyboard": {"invert": True}})
    saved = load_settings(path)
    assert (saved.phone.dead_zone, saved.phone.curve, saved.keyboard.invert) == (dead_zone, 2, True)
    assert saved.seats.keep_s == 9
    assert f"# mío{newline}".encode() in path.read_bytes() and b"# why" in path.read_bytes()
    assert list(path.parent.iterdir()) == [path]


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "hub.toml"
    path.write_text("# mine\n")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(UserError, match=r"Cannot write .*hub\.toml: No space left"):
        write_changes(path, {"phone": {"curve": 2.0}})
    assert (path.read_text(), list(tmp_path.iterdir())) == ("# mine\n", [path])


def test_what_could_not_be_saved_goes_with_the_next_change_even_at_exit(tmp_path):
    folder = tmp_path / "folder"
    folder.write_text("a file is in the way")
    with contextlib.closing(SettingsFile(folder / "hub.toml")) as file:
        file.save("phone", {"curve": 2.0})
        assert "--settings" in wait_until(lambda: file.describe()["error"])
        folder.unlink()
        file.save("seats", {"turn_s": 60.0})
    saved = tomllib.loads((folder / "hub.toml").read_text())
    assert saved == {"version": 1, "phone": {"curve": 2}, "seats": {"turn_s": 60}}
    assert file.describe()["error"] is None
