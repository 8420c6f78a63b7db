"""A Windows computer, played by Wine, with the zip unpacked on it."""

import contextlib
import itertools
import os
import shutil
import subprocess
import time
import zipfile
from pathlib import Path

import psutil

from tests.rigs.processes import wait_until

PROJECT = Path(__file__).resolve().parents[2]
PATIENCE_S = 600
FOLDER = "Mis programas/Educación vial (2º año)"
# Wine's own C runtime lacks functions that numpy calls, and its WMI hangs Python's `platform`.
_LIBRARIES = "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe,_wmi.pyd=d;ucrtbase=n,b"


def windows_path(path):
    """Of a file on the drive C."""
    return "C:\\" + "\\".join(path.parts[path.parts.index("drive_c") + 1 :])


class Program:
    def __init__(self, command, folder, env, log, console):
        self._log = log
        # Through `cat`, because Wine's programs do not share their position in a file of Linux.
        with log.open("wb") as file:
            self._copier = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=file)
        with self._copier.stdin as pipe:
            self.process = subprocess.Popen(
                command, cwd=folder, env=env, stdin=subprocess.PIPE, stdout=console or pipe, stderr=pipe
            )

    @property
    def output(self):
        return self._log.read_text("cp1252", "replace")

    def wait_for(self, condition, what):
        def met():
            time.sleep(0.1)  # Wine needs the processor more
            assert self.process.poll() is None, f"It ended before {what}:\n{self.output}"
            return condition()

        try:
            return wait_until(met, PATIENCE_S, what)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{self.output}") from None

    def finish(self, status=0):
        """Waits for its end, and returns what it printed."""
        self.process.stdin.close()
        found = self.process.wait(PATIENCE_S)
        with contextlib.suppress(subprocess.TimeoutExpired):  # Wine's services may hold the pipe
            self._copier.wait(2)
        assert found == status and "Traceback" not in self.output, f"Status {found}:\n{self.output}"
        return self.output


class Computer:
    def __init__(self, root, scratch, desktop, serial_line, pictures):
        self.desktop, self.serial_line, self.pictures, self._scratch = desktop, serial_line, pictures, scratch
        self._prefix = scratch / "prefix"
        self.drive = self._prefix / "drive_c"
        self.folder, self.documents = self.drive / FOLDER, self.drive / "Documentos de José"
        self._enter = ["unshare", "--mount", "sh", PROJECT / "tests/rigs/monado_enter.sh", root, "--"]
        self._numbers = itertools.count()
        self._env = desktop.env | {
            "PATH": os.defpath + ":/usr/sbin",
            "HOME": str(scratch),
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(self._prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _LIBRARIES,
        }

    def boot(self):
        com9 = self.serial_line.path
        self._host("wineboot", "--init")
        self._host("wine", "reg", "add", r"HKLM\Software\Wine\Ports", "/v", "COM9", "/d", com9, "/f")
        self._host("wine", "reg", "add", r"HKCR\.js", "/v", "Content Type", "/d", "text/plain", "/f")
        self._host("wineserver", "--wait")  # it reads the ports when it starts
        self._host("wineserver", "--persistent")
        self._host("wineboot")

    def unzip(self, archive):
        for folder in (self.folder, self.documents):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
        with zipfile.ZipFile(archive) as packed:
            packed.extractall(self.folder)
        self.unzipped_s = time.time()

    def start(self, file, *arguments, env=None, console=None):
        """Opens a file of the unzipped folder, or any other, from the user's documents."""
        words = [windows_path(word) if isinstance(word, Path) else str(word) for word in arguments]
        command = ["wine", windows_path(self.folder / file), *words]
        if str(file).endswith(".cmd"):
            command[1:1] = ["cmd", "/c", "call"]
        log = self._scratch / f"output-{next(self._numbers)}.txt"
        return Program([*self._enter, *command], self.documents, self._env | (env or {}), log, console)

    def anywheel(self, *arguments, status=0, env=None):
        return self.start("anywheel.cmd", *arguments, env=env).finish(status)

    def pythons(self):
        """Those that run on this computer."""
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if process.name() == "python.exe" and process.environ()["WINEPREFIX"] == str(self._prefix):
                    found.append(process)
        return found

    def switch_off(self):
        self._host("wineserver", "--kill", check=False)
        self._host("wineserver", "--wait", check=False)

    def _host(self, *command, check=True):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run([*self._enter, *command], env=self._env, timeout=PATIENCE_S, check=check, **quiet)
