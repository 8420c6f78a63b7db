"""Boots Debian's kernel in QEMU, with no network, and runs `guest.py` there on this computer's files.

`python -m checks.forces wheels`, `kill` or `virtual_pad` runs only that part.
It needs Debian on x86-64, and: apt-get install qemu-system-x86 busybox-static cpio
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
KERNEL = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "anywheel-tests", "kernel")
PASSED = "all is well on this kernel"
PARTS = ("virtual_pad", "wheels", "kill")

# In the order in which they load. Those that a kernel has built in are passed over.
_MODULES = "virtio_ring virtio virtio_pci_modern_dev virtio_pci_legacy_dev virtio_pci netfs fscache 9pnet"
_MODULES += " 9pnet_virtio 9p evdev uinput"
_PATIENCE_S = 1800


def fetch_kernel():
    if KERNEL.exists():
        return
    needs = subprocess.check_output(["apt-cache", "depends", "linux-image-amd64"], text=True).split()
    package = next(word for word in needs[1:] if word.startswith("linux-image-"))
    KERNEL.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=KERNEL.parent) as folder:
        subprocess.run(["apt-get", "-qq", "download", package], cwd=folder, check=True)
        subprocess.run(["dpkg", "-x", *Path(folder).glob("*.deb"), "kernel"], cwd=folder, check=True)
        Path(folder, "kernel").rename(KERNEL)


def make_initrd(folder, parts):
    root = folder / "root"
    (root / "host").mkdir(parents=True)
    shutil.copy(shutil.which("busybox"), root)
    modules = [file for name in _MODULES.split() for file in KERNEL.rglob(f"{name}.ko*")]
    for file in modules:
        shutil.copy(file, root)
    guest = f"cd {shlex.quote(str(PROJECT))} && export TMPDIR=/mnt && "
    guest += f"{shlex.quote(sys.executable)} -u -m checks.forces.guest {shlex.join(parts)}"
    steps = [f"insmod /{file.name}" for file in modules]
    steps += ["mount -t 9p -o trans=virtio,ro,cache=loose,msize=512000 host /host"]
    places = {"devtmpfs": "dev", "proc": "proc", "sysfs": "sys", "tmpfs": "mnt"}
    steps += [f"mount -t {kind} none /host/{place}" for kind, place in places.items()]
    steps += ["ip link set lo up", f"chroot /host /bin/sh -c {shlex.quote(guest)}", "poweroff -f"]
    (root / "init").write_text("#!/busybox sh\n" + "".join(f"/busybox {step}\n" for step in steps))
    (root / "init").chmod(0o755)
    subprocess.run("find . | cpio -o -H newc --quiet >../initrd", shell=True, cwd=root, check=True)
    return folder / "initrd"


def main():
    parts = sys.argv[1:] or PARTS
    has_tools = all(map(shutil.which, ("qemu-system-x86_64", "busybox", "cpio", "apt-get")))
    if not has_tools or not set(parts) <= set(PARTS):
        raise SystemExit(__doc__)
    fetch_kernel()
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "timeout",
            str(_PATIENCE_S),
            "qemu-system-x86_64",
            "-m",
            "1024",
            "-cpu",
            "max",
            "-nographic",
        ]
        # The guest's clock counts its instructions, so that the emulation's slowness does not count.
        command += ["-icount", "shift=0,sleep=off", "-no-reboot", "-nic", "none"]
        command += ["-kernel", next(KERNEL.glob("boot/vmlinuz-*"))]
        command += ["-initrd", make_initrd(Path(folder), parts)]
        command += ["-append", "console=ttyS0 quiet loglevel=1 panic=-1"]
        command += ["-virtfs", "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap"]
        passed = False
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as machine:
            for line in machine.stdout:
                text = line.decode(errors="replace").rstrip().rpartition("\x1b[2J")[2]
                print(text, flush=True)
                passed |= text == PASSED
    return not passed


if __name__ == "__main__":
    sys.exit(main())
