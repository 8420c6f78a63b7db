"""Monado, a real OpenXR runtime, with a scripted headset and controllers and a compositor to look at.

It comes from the Debian 13 system that scripts/monado_root.sh builds. Its clients run there too, because
both must use one build of Mesa to share images. Its remote driver listens on every interface, hence the
private network: make the hub, its clients and phones inside the `with` block.
"""

import contextlib
import ctypes
import json
import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy as np

from tests.rigs import monado_remote
from tests.rigs.availability import require
from tests.rigs.desktop import Desktop
from tests.rigs.network import private_network
from tests.rigs.processes import wait_until

RIGS = Path(__file__).resolve().parent
CHECKOUT = RIGS.parents[1]

# The compositor's window lies below the 1280x720 that is left for the simulator's.
COMPOSITOR_BOX = (0, 720, 960, 1260)
DIES_WITH_THE_TEST = ("setpriv", "--pdeathsig", "KILL")


def _find_root():
    require(sys.platform == "linux" and os.geteuid() == 0, "root on Linux, to run Monado")
    root = subprocess.check_output(["sh", CHECKOUT / "scripts/monado_root.sh", "--path"], text=True).strip()
    require(Path(root).is_dir(), "Monado, which scripts/monado_root.sh installs")
    return root


def _needed_from_usr():
    """What a client needs of this machine's /usr: Python and the checkout, if that is where they are."""
    python = Path(sys.executable)
    paths = [Path("/usr/local"), Path(sysconfig.get_path("stdlib")), Path(sys.prefix), CHECKOUT]
    if sys.base_prefix != "/usr":
        paths.append(Path(sys.base_prefix))
    while python.is_symlink() and not python.is_relative_to("/usr"):
        python = python.parent / python.readlink()
    return [str(path) for path in (*paths, python) if Path("/usr") in path.parents]


class Monado:
    """Set `head`, `left` and `right`, then `send`. Run clients with `prefix` and `env`.

    `scale` is each eye's size as a percentage of 960x1080.
    """

    def __init__(self, scale=25, validate=True):
        enter = ("unshare", "--mount", "sh", str(RIGS / "monado_enter.sh"), _find_root(), *_needed_from_usr())
        self.prefix = (*DIES_WITH_THE_TEST, *enter, "--")
        self._scale = scale
        self._validate = validate
        self._service = None
        self._packet = monado_remote.Packet(monado_remote.VERSION)
        self.head, self.left, self.right = self._packet.head, self._packet.left, self._packet.right
        for part, x, y, z in ((self.head, 0, 1.6, 0), (self.left, -0.3, 1, 0), (self.right, 0.3, 1, 0)):
            part.position[:] = (x, y, z)
            part.orientation[:] = (0, 0, 0, 1)
        self.left.active = self.right.active = True

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            stack.enter_context(private_network())
            self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            # X's socket files are shared with other networks' servers, so it gets only its abstract socket.
            server = (*DIES_WITH_THE_TEST, "Xvfb", "-nolisten", "unix")
            self.desktop = stack.enter_context(Desktop(f"1280x{COMPOSITOR_BOX[3]}", server))
            self.env = self.desktop.env | self._configure()
            stack.callback(self.kill)
            self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @property
    def output(self):
        return (self._folder / "output.txt").read_text("utf-8", "replace")

    def start(self):
        """Starts the runtime, or starts it again after `kill`."""
        (self._folder / "monado_comp_ipc").unlink(missing_ok=True)
        settings = {
            "XRT_NO_STDIN": "1",
            "XRT_COMPOSITOR_FORCE_XCB": "1",
            "XRT_COMPOSITOR_COMPUTE": "0",
            "XRT_COMPOSITOR_SCALE_PERCENTAGE": str(self._scale),
            "XDG_CONFIG_HOME": str(self._folder),
        }
        # Monado would take a real-time priority and starve the rest of a small machine.
        command = [*self.prefix, "setpriv", "--bounding-set", "-sys_nice", "monado-service"]
        with (self._folder / "output.txt").open("ab") as log:
            self._service = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | self.env | settings,
            )
        self._remote = socket.socket()
        wait_until(self._listening, 60, "Monado to listen")
        self._remote.connect(("127.0.0.1", monado_remote.PORT))
        self._remote.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # It greets with two packets of its own, the head upright in each unless the layout has changed.
        greeting = self._remote.recv(2 * ctypes.sizeof(self._packet), socket.MSG_WAITALL)
        assert monado_remote.Packet.from_buffer_copy(greeting).head.orientation[:] == [0, 0, 0, 1]
        self.send()

    def kill(self):
        """Ends the runtime with no warning to its clients."""
        if self._service:
            self._service.kill()
            self._service.wait()
            self._remote.close()

    def send(self):
        self._remote.sendall(bytes(self._packet))

    def eyes(self):
        """What the compositor shows the left and the right eye, as RGB arrays.

        Its window opens with a client's session, over the simulator's; this waits for it and moves it away.
        """
        search = ("search", "--onlyvisible", "--name", "^Monado")
        window = wait_until(lambda: self.desktop.xdotool(*search), 30, "Monado's window").split()[0]
        self.desktop.xdotool("windowmove", window, *COMPOSITOR_BOX[:2])
        return np.hsplit(self.desktop.picture(COMPOSITOR_BOX), 2)

    def validation_messages(self):
        """The OpenXR validation layer's complaints about any client. One must have loaded it."""
        report = (self._folder / "validation.txt").read_text("utf-8", "replace")
        return [line for line in report.splitlines() if "[VALID_" in line and "[VALID_DEBUG" not in line]

    @contextlib.contextmanager
    def intruder(self, *args):
        """Runs another VR program, which takes the focus once it has started, until the block ends."""
        command = [*self.prefix, sys.executable, RIGS / "xr_intruder.py", *args]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, env=os.environ | self.env)
        try:
            yield process
        finally:
            process.kill()
            process.wait()

    def _configure(self):
        driver = {"active": "remote", "remote": {"version": 0, "port": monado_remote.PORT, "view_count": 2}}
        (self._folder / "monado").mkdir()
        (self._folder / "monado/config_v0.json").write_text(json.dumps(driver))
        env = {
            "XDG_RUNTIME_DIR": str(self._folder),
            "XR_RUNTIME_JSON": "/usr/share/openxr/1/openxr_monado.json",
        }
        if self._validate:
            env["XR_ENABLE_API_LAYERS"] = "XR_APILAYER_LUNARG_core_validation"
            env["XR_CORE_VALIDATION_EXPORT_TYPE"] = "text"
            env["XR_CORE_VALIDATION_FILE_NAME"] = str(self._folder / "validation.txt")
        return env

    def _listening(self):
        assert self._service.poll() is None, f"Monado exited:\n{self.output}"
        ports = Path("/proc/thread-self/net/tcp").read_text()
        return (
            self._folder / "monado_comp_ipc"
        ).exists() and f":{monado_remote.PORT:04X} 00000000:0000" in ports
