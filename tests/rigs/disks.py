"""Small disks: one that a test can fill, and one that ignores letter case."""

import contextlib
import errno
import shutil
import subprocess
import sys

from tests.rigs.availability import require


@contextlib.contextmanager
def small_disk(folder, kilobytes=256):
    require(sys.platform == "linux", "Linux")
    folder.mkdir(exist_ok=True)
    command = ["mount", "-t", "tmpfs", "-o", f"size={kilobytes}k", "tmpfs", folder]
    require(subprocess.run(command, capture_output=True).returncode == 0, "the right to mount a tmpfs (root)")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextlib.contextmanager
def usb_stick(folder):
    """exFAT through FUSE, which also gives each spelling of a name its own inode number."""
    image = folder.with_suffix(".img")
    image.write_bytes(bytes(4 * 2**20))
    folder.mkdir()
    commands = (["mkfs.exfat", image], ["mount", "-t", "exfat-fuse", "-o", "loop", image, folder])
    is_mounted = shutil.which("mkfs.exfat") and not any(
        subprocess.run(it, capture_output=True).returncode for it in commands
    )
    require(bool(is_mounted), "exfatprogs, exfat-fuse, a loop device and root")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk, leave_bytes=0):
    with (disk / "filler").open("ab", buffering=0) as file:
        try:
            while file.write(bytes(4096)):
                pass
        except OSError as error:
            assert error.errno == errno.ENOSPC
        file.truncate(file.tell() - leave_bytes)


def contents(folder):
    """Every file but the filler, by name."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "filler")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
