"""Anywheel and the wheels that it needs on Windows."""

import shutil
import subprocess
import sys
from pathlib import Path

from portable import runtime

EXTRAS = "maps,study,vr"

_LARGE = ("OpenGL", "fontTools", "pygments", "scipy")
_UNUSED = (
    "bin",
    ".lock",
    "**/*.so",  # pyopenxr carries 150 MB for Linux and Android
    "**/*.dylib",
    "**/*.pdb",
    "**/*.pyi",
    "**/*.lib",
    "**/*.dll.a",
    "**/*.h",
    "**/*.pxd",
    "**/*.pyx",
    "**/direct_url.json",  # it names the folder of the build
    "**/uv_cache.json",
    "**/tests",
    "xr/api_layer/*/XrApiLayer_[acb]*.dll",  # layers for debugging
)


def install(project: Path, target: Path, scratch: Path) -> None:
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "build", "--wheel", "--out-dir", scratch, project], check=True)
    (wheel,) = scratch.glob("*.whl")
    command = [
        *uv,
        "pip",
        "install",
        "--python",
        sys.executable,
        "--target",
        str(target),
        "--link-mode",
        "copy",
    ]
    command += ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", runtime.VERSION]
    command += ["--only-binary", ":all:", "--constraints", "constraints.txt", f"{wheel}[{EXTRAS}]"]
    subprocess.run(command, cwd=project, check=True)
    for pattern in _UNUSED:
        for path in sorted(target.glob(pattern), reverse=True):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
    # Explorer's time to unzip goes with the number of files, so these keep only their bytecode.
    for name in _LARGE:
        runtime.compile_bytecode(target / name, "-b", "-p", name)
        for source in (target / name).rglob("*.py"):
            source.unlink()
    runtime.compile_bytecode(target)
