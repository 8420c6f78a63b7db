"""Mesa's software GL, with its threads paused at the worst moment."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rigs.availability import require
from tests.rigs.processes import free_port
from tests.rigs.simulator import run_anywheel


@pytest.mark.long
def test_no_fence_is_freed_under_a_paused_thread(tmp_path):
    require(sys.platform == "linux" and bool(shutil.which("gcc")), "Linux and gcc")
    source, library = Path(__file__).parent / "rigs" / "slow_fences.c", tmp_path / "slow_fences.so"
    subprocess.run(["gcc", "-shared", "-fPIC", source, "-o", library, "-ldl"], check=True)
    env = {"LD_PRELOAD": str(library), "LIBGL_ALWAYS_SOFTWARE": "1", "LP_NUM_THREADS": "1"}
    env["PYTHONFAULTHANDLER"] = "1"
    drive = ("--world", "proving-ground", "--seats", 4, "--autopilot", "--camera", "cockpit")
    picture = ("--headless", "--size", "160x90", "--quality", "low", "--frame-rate", 20, "--seconds", 2)
    no_hub = f"127.0.0.1:{free_port()}"  # so no QR code arrives in mid-run
    done = run_anywheel(tmp_path, "--hub", no_hub, *drive, *picture, env=env)
    assert "destroyed while held" not in done.stderr, done.stderr.replace("paused\n", "")
    assert done.stderr.count("paused") > 20
    assert done.returncode == 0
