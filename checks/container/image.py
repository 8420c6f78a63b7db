"""Follows the Dockerfile in a fresh Debian root. It knows only the instructions that the file uses."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

PROJECT = Path(__file__).parents[2]

_BASES = {"debian:12-slim": ("bookworm", "3.11")}  # Debian's name for it, and its Python
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "anywheel-tests")
# The namespaces end a command's mounts and processes along with it.
_APART = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]


def instructions(target):
    """That stage's, as (word, rest), from its FROM on."""
    text = re.sub(r"(?m)^\s*#.*\n", "", (PROJECT / "Dockerfile").read_text("utf-8")).replace("\\\n", " ")
    stage = next(each for each in re.split(r"(?m)^(?=FROM )", text) if f" AS {target}\n" in each)
    return [tuple(line.split(None, 1)) for line in stage.splitlines() if line.strip()]


def is_ignored(path):
    """By .dockerignore, in which the last line that matches decides."""
    ignored = False
    for line in (PROJECT / ".dockerignore").read_text("utf-8").splitlines():
        pattern = re.escape(line.removeprefix("!")).replace(r"\*\*/", "(.+/)?").replace(r"\*", "[^/]*")
        if not line.startswith("#") and re.fullmatch(f"{pattern}(/.+)?", path.as_posix()):
            ignored = not line.startswith("!")
    return ignored


class Image:
    def __init__(self, folder, target):
        self.root = folder / "root"
        self.env = {"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
        self.user = "0:0"
        self.groups = []
        self.start = self.health = None
        self._wheels = folder / "wheels"
        for word, rest in instructions(target):
            print(f"  {word} {' '.join(rest.split())[:90]}", flush=True)
            self._follow(word, rest)

    def command(self, arguments, env=(), mounts=(), read_only=False):
        """Runs as the image's user, with nothing but the image's environment and `env`."""
        root = shlex.quote(str(self.root))
        script = [f"mount --bind {root} {root}", f"mount -t proc proc {root}/proc"]
        script += [f"mount --rbind /dev {root}/dev"]
        script += [f"mount --bind {shlex.quote(str(source))} {root}{place}" for source, place in mounts]
        if read_only:
            script += [f"mount -t tmpfs tmpfs {root}/tmp", f"mount -o remount,bind,ro {root}"]
        variables = [f"{name}={value}" for name, value in (self.env | dict(env)).items()]
        who = [f"--userspec={self.user}", f"--groups={','.join(self.groups)}"]
        enter = ["chroot", *who, str(self.root), "/usr/bin/env", "-i", *variables]
        return [*_APART, "sh", "-ec", "; ".join([*script, 'exec "$@"']), "sh", *enter, *arguments]

    def _follow(self, word, rest):
        if word == "FROM":
            self._unpack(*_BASES[rest.split()[0]])
        elif word == "RUN":
            offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "/mnt"}
            _quietly(self.command(["sh", "-c", rest], offline, [(self._wheels, "/mnt")]))
        elif word == "COPY":
            source, place = rest.split()
            shutil.copytree(PROJECT / source, self.root / place.lstrip("/"), ignore=_left_out)
        elif word == "ENV":
            self.env |= dict(pair.split("=", 1) for pair in shlex.split(rest))
        elif word == "USER":
            self.user = rest
        elif word == "CMD":
            self.start = json.loads(rest)
        elif word == "HEALTHCHECK":
            self.health = json.loads(rest.partition(" CMD ")[2])
        elif word not in ("EXPOSE", "VOLUME"):
            raise SystemExit(f"This check does not know the instruction {word}. Teach it, in {__file__}.")

    def _unpack(self, suite, python):
        base = _CACHE / f"container-{suite}.tar"
        if not base.exists():
            _CACHE.mkdir(parents=True, exist_ok=True)
            asked = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"]
            mirror = [f"deb {each} {suite} main" for each in _quietly(asked).split()[:1]]
            draft = base.with_suffix(".part.tar")
            options = ["--mode=root", "--variant=minbase", "--dpkgopt=force-unsafe-io"]
            _quietly([*_APART, "mmdebstrap", *options, suite, draft, *mirror])
            draft.replace(base)
        self.root.mkdir()
        _quietly(["tar", "-xf", base, "-C", self.root, "--exclude=./dev/*"])
        shutil.copy("/etc/hosts", self.root / "etc")  # as Docker does
        # This machine's pip fetches the packages, since it knows the way to them. The image's installs them.
        project = tomllib.loads((PROJECT / "hub/pyproject.toml").read_text("utf-8"))
        wanted = [*project["project"]["dependencies"], *project["build-system"]["requires"]]
        wanted += [each for extra in project["project"]["optional-dependencies"].values() for each in extra]
        options = ["--only-binary=:all:", f"--python-version={python}", "-c", PROJECT / "constraints.txt"]
        _quietly([sys.executable, "-m", "pip", "download", *options, "-d", self._wheels, *wanted])


def _left_out(folder, names):
    return [name for name in names if is_ignored(Path(folder, name).relative_to(PROJECT))]


def _quietly(command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{shlex.join(map(str, command))} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout
