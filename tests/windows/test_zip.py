"""The parts of the zip's build that need no download. `python -m checks.wine` builds and runs it whole."""

import shlex
import zipfile

import pytest
from typer.main import get_command

from anywheel.app import app
from portable import archive, front, notices


def test_every_starter_names_a_real_command_and_real_options():
    for arguments in (line for *lines, _ in front.STARTERS.values() for line in lines):
        command = get_command(app)
        for word in shlex.split(arguments):
            if word.startswith("--"):
                assert any(word in option.opts for option in command.params), arguments
            elif not word.isdigit():
                command = command.commands[word]


def test_starters_have_the_line_ends_that_cmd_needs_to_find_a_label(tmp_path):
    front.write_starters(tmp_path)
    for name in front.STARTERS:
        text = (tmp_path / name).read_bytes()
        assert text.count(b"\r\n") == text.count(b"\n") > 5


def test_a_path_too_long_for_windows_stops_the_build_and_keeps_the_last_zip(tmp_path):
    folder, target = tmp_path / "folder", tmp_path / "out.zip"
    folder.mkdir()
    (folder / "short").touch()
    archive.pack(folder, target)
    (folder / ("x" * (archive.LONGEST_PATH + 1))).touch()
    with pytest.raises(SystemExit, match="characters"):
        archive.pack(folder, target)
    with zipfile.ZipFile(target) as packed:
        assert packed.namelist() == ["short"]


def test_notices_quote_each_wheels_licence_and_refuse_a_wheel_with_none(tmp_path):
    info = tmp_path / "tyres-1.2.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: tyres\nVersion: 1.2\n")
    with pytest.raises(SystemExit, match="tyres"):
        notices.as_text(notices.wheel_parts(tmp_path))
    (info / "COPYING").write_text("Copyright Muñoz", "utf-8")
    (info / "RECORD").write_text(f"{info.name}/COPYING,,\n")
    text = notices.as_text(notices.wheel_parts(tmp_path))
    assert "tyres 1.2" in text and "Copyright Muñoz" in text
