"""The contributors' page is enough to add a mode: its file and its line are put in a copy of the renderer."""

import csv
import json
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
from markdown_it import MarkdownIt
from PIL import Image

from tests.rigs.processes import ANYWHEEL, isolated_env

PROJECT = Path(__file__).parents[2]


def steps_of_the_page():
    """For each numbered step: the last name in backticks before its block, and that block."""
    text = (PROJECT / "docs/contributing/drive.md").read_text(encoding="utf-8")
    name = None
    for token in MarkdownIt().parse(text.partition("## Adding a mode")[2]):
        name = [name, *(part.content for part in token.children or [] if part.type == "code_inline")][-1]
        if token.type == "fence":
            yield name, token.content


def test_one_file_and_one_line_give_a_mode_that_is_drawn_logged_and_replayed(hub, tmp_path):
    (new_file, source), (table, line), (_, command) = steps_of_the_page()
    shutil.copytree(PROJECT / "renderer", tmp_path / "renderer")
    (tmp_path / new_file).write_text(source)
    (tmp_path / table).write_text(
        (tmp_path / table).read_text().replace("MODES = {\n", f"MODES = {{\n{line}")
    )
    assert line.count("\n") == 1

    def anywheel(name, *arguments):
        picture = ("--headless", "--size=320x180", "--quality=low", "--frame-rate=2")
        files = (f"--stats={name}.json", f"--actors={name}.csv", f"--screenshot={name}.png")
        env = isolated_env(tmp_path) | {"PYTHONPATH": str(tmp_path / "renderer")}
        subprocess.run([*ANYWHEEL, *arguments, *picture, *files], cwd=tmp_path, env=env, check=True)
        return json.loads((tmp_path / f"{name}.json").read_text()), (tmp_path / f"{name}.csv").read_text()

    more = (f"--hub={hub.address}", "--autopilot", "--seconds=6", "--record=drive.awr")
    stats, log = anywheel("live", *shlex.split(command)[1:], *more)
    rows = list(csv.DictReader(log.splitlines()))
    assert log.startswith("time_s,name,kind,x_m,y_m,yaw_deg,speed_mps,length_m,width_m\n")
    assert [row["time_s"] for row in rows] == [f"{tenth // 2 / 10:.1f}" for tenth in range(2, 122)]
    assert len({row["name"] for row in rows}) == stats["reached"] + 2 > 3

    replayed, again = anywheel("replay", "replay", "drive.awr")
    assert replayed["replay"]["agrees"] and again == log
    live, replay = (np.asarray(Image.open(tmp_path / f"{name}.png")) for name in ("live", "replay"))
    panel = np.s_[6:20, -46:-8]
    assert np.abs(live[panel] - replay[panel].astype(int)).mean() < 1
