"""Compiles the physics for Windows, with conda-forge's MinGW."""

import subprocess
import sys
from pathlib import Path

from portable import notices, runtime


def add_compiled(project: Path, packages: Path, scratch: Path) -> list[notices.Part]:
    """Returns the tools that leave some of their own code in the result."""
    mingw = runtime.fetch(runtime.CACHE / "gcc-windows", "gcc_impl_win-64=15")
    gcc = mingw / "bin/x86_64-w64-mingw32-gcc"
    # mypyc writes C for the version of Python that runs it.
    uv, tools = [sys.executable, "-m", "uv", "--quiet"], scratch / "mypyc"
    subprocess.run([*uv, "venv", "--python", runtime.host_python(), tools], check=True)
    install = ["pip", "install", "--python", tools, "--constraints", "constraints.txt", "mypy", "setuptools"]
    subprocess.run([*uv, *install], cwd=project, check=True)
    script = [tools / "bin/python", "-m", "scripts.compile_physics"]
    subprocess.run([*script, "--windows", gcc, runtime.windows_python(), packages], cwd=project, check=True)
    parts = [*notices.wheel_parts(next(tools.glob("lib/*/site-packages"))), *notices.conda_parts(mingw)]
    return [part for part in parts if part.name in ("mypy", "mingw-w64-ucrt-x86_64-crt-git")]
