"""What `anywheel doctor --report` writes. It is for pasting in public, so it holds no code, key or name."""

import getpass
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from anywheel.checkup import Finding
from anywheel.local_hub import free_port, hub_seats
from anywheel.phrases import say
from anywheel_plumbing.children import python_command, run_child
from anywheel_plumbing.text import printable
from anywheel_protocol import Address, Client, HubError

_SCENE_S = 2.0
_PATIENCE_S = 180.0  # the first drive builds its world
_LAST_LINES = 25
_PACKAGES = (
    "pyglet",
    "moderngl",
    "glcontext",
    "numpy",
    "mujoco-core",
    "mujoco",
    "pysdl2-dll",
    "pyzmq",
    "aiohttp",
    "pyserial",
    "pyopenxr",
    "shapely",
    "osmium",
)
_SECRETS = {
    r"(?i)\b(code|key|token)([=: ]+)[0-9a-f]{4,}\b": r"\1\2<hidden>",
    r"\b(?!127\.0\.0\.1\b)\d{1,3}(\.\d{1,3}){3}\b(?![.\d])": "<address>",
    # Folders are named after people. Of a path, only the part inside a package or the last name is kept.
    r'(?<=File ")[^"]*[/\\](?=anywheel(_[a-z]+)?[/\\])': "",
    r'(?<=File ")[^"]*site-packages[/\\]': "",
    r"(?<![\w:/>])(?:[A-Za-z]:\\|/(?!dev/tty))(?:[^\n\"'/\\]*[/\\])+": ".../",
}


def try_scene(scene: str) -> Finding:
    """Runs it for a moment, with a hub and settings of its own, in a window if there can be one."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        stats = Path(folder, "stats.json")
        command = python_command("anywheel", scene, "--check-gl", "--no-usb")
        command += [f"--seconds={_SCENE_S}", f"--stats={stats}", f"--port={free_port()}", "--bind=127.0.0.1"]
        command += ["--headless"] * (sys.platform == "linux" and not os.environ.get("DISPLAY"))
        env = {"ANYWHEEL_CONFIG_DIR": folder, "PYTHONFAULTHANDLER": "1"}
        try:
            done = run_child(command, _PATIENCE_S, env)
        except subprocess.TimeoutExpired as error:
            text, said = say("doctor.scene_hung", scene=scene, seconds=_PATIENCE_S), error.stderr or b""
            return Finding("fail", text, _with_errors(text, said))
        except subprocess.CalledProcessError as error:
            text = say("doctor.scene_failed", scene=scene, status=error.returncode)
            return Finding("fail", text, _with_errors(text, error.stderr))
        figures = json.loads(stats.read_bytes())
    text = say("doctor.scene", scene=scene, fps=figures["fps"], quality=figures["quality"])
    costs = "CPU {frame_cpu_ms_p50} ms and GL {frame_gl_ms_p50} ms a frame; {gl_version}".format(**figures)
    return Finding("ok", text, _with_errors(f"{text} {costs}", done.stderr))


def _with_errors(text: str, errors: bytes) -> str:
    lines = errors.decode(errors="replace").splitlines()[-_LAST_LINES:]
    return "\n".join([text, *(f"    {printable(line, 300)}" for line in lines)])


def report(findings: list[tuple[str, Finding]], hub: Address) -> str:
    """Each finding comes with its topic."""
    lines = [*_versions(), ""]
    for topic, finding in findings:
        lines.append(f"{finding.verdict:5}{topic:9}{anonymous(finding.public or finding.text)}")
    return "\n".join(["```", *lines, *_sources(hub), "```", ""])


def anonymous(text: str) -> str:
    for pattern, replacement in _SECRETS.items():
        text = re.sub(pattern, replacement, text)
    names = [platform.node(), platform.node().partition(".")[0], Path.home().name]
    with suppress(OSError, KeyError):
        names.append(getpass.getuser())
    for name in sorted(filter(None, names), key=len, reverse=True):
        text = re.sub(rf"(?i)\b{re.escape(name)}\b", "<name>", text)
    return text


def _versions() -> list[str]:
    packages = []
    for name in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            packages.append(f"{name} {metadata.version(name)}")
    return [
        f"Anywheel {metadata.version('anywheel')}, Python {platform.python_version()}",
        f"{anonymous(platform.platform())}, {os.cpu_count()} cores",
        ", ".join(packages),
    ]


def _sources(hub: Address) -> list[str]:
    """What a hub that is running hears."""
    if hub_seats(hub):
        with Client(hub) as client, suppress(HubError):
            line = "     source   {kind}: {status}, {rate_hz:.0f} samples a second, {dropped} dropped"
            return [line.format(**source) for source in client.command("info")["sources"]]
    return []
