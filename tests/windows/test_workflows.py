"""GitHub's workflows, which cannot run here."""

import shutil
import subprocess
from pathlib import Path

from tests.rigs.availability import require

PROJECT = Path(__file__).parents[2]


def test_actionlint_finds_nothing():
    actionlint = shutil.which("actionlint") or shutil.which(
        "actionlint", path=PROJECT / ".rigs/actionlint/bin"
    )
    require(bool(actionlint), "actionlint, which ./test.sh installs where there is micromamba")
    workflows = sorted(PROJECT.glob(".github/workflows/*.yml"))
    done = subprocess.run([actionlint, *workflows], cwd=PROJECT, capture_output=True, text=True)
    assert workflows and done.returncode == 0, done.stdout + done.stderr
