import functools
import subprocess

import pytest

from tests.rigs.processes import ANYWHEEL, isolated_env


@pytest.fixture(scope="session")
def hex_file(tmp_path_factory):
    """The file that `anywheel microbit hex` writes with these options."""

    @functools.cache
    def written(*options):
        folder = tmp_path_factory.mktemp("hex")
        command = [*ANYWHEEL, "microbit", "hex", folder / "board.hex", *options]
        subprocess.run(command, env=isolated_env(folder), check=True, capture_output=True)
        return folder / "board.hex"

    return written
