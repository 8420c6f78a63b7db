"""GitHub's workflows, which cannot run here."""

import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_finds_nothing():
    workflows = sorted(PROJECT.glob(".github/workflows/*.yml"))
    done = subprocess.run(["actionlint", *workflows], cwd=PROJECT, capture_output=True, text=True)
    assert workflows and done.returncode == 0, done.stdout + done.stderr
