"""Puts the zip together."""

import importlib.util
import shutil
import subprocess
import tempfile
from pathlib import Path

from portable import archive, front, notices, packages, physics, runtime

PROJECT = Path(__file__).resolve().parents[1]
ZIP = PROJECT / "dist" / "anywheel-windows.zip"


def build() -> None:
    if not shutil.which("micromamba"):
        raise SystemExit(
            "This needs micromamba, which fetches Windows' Python. Install it, and run this again."
        )
    if not importlib.util.find_spec("uv"):
        raise SystemExit("This needs uv. Install it with: python -m pip install -c constraints.txt uv")
    print("Building the zip for Windows; this takes a few minutes.", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "Anywheel")
        try:
            _fill(folder, Path(scratch))
        except subprocess.CalledProcessError:
            raise SystemExit("The build failed, for the reason above.") from None
        names = archive.pack(folder, ZIP)
        unpacked_bytes = sum((folder / name).stat().st_size for name in names)
    print(
        f"Wrote {ZIP}: {ZIP.stat().st_size / 1e6:.0f} MB, {unpacked_bytes / 1e6:.0f} MB unpacked, "
        f"{len(names):,} files, longest path {max(map(len, names))} characters."
    )


def _fill(folder: Path, scratch: Path) -> None:
    python, wheels = runtime.windows_python(), folder / "runtime" / runtime.PACKAGES
    runtime.lay_out(python, folder / "runtime")
    packages.install(PROJECT, wheels, scratch)
    built_in = physics.add_compiled(PROJECT, wheels, scratch)
    front.write_starters(folder)
    front.write_documents(PROJECT, folder)
    parts = [*notices.conda_parts(python), *notices.wheel_parts(wheels), *built_in]
    front.write_text(folder / "THIRD-PARTY-NOTICES.txt", notices.as_text(parts))
