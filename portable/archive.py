"""Zips a folder, and refuses what Windows could not unpack."""

import zipfile
from pathlib import Path

MOST_BYTES = 200_000_000
LONGEST_PATH = 120  # of Windows' 260 characters; the rest is for the folder that the user chooses


def pack(folder: Path, target: Path) -> list[str]:
    """Returns the names in the zip. There is no top folder, because Explorer makes one."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    if len(longest := max(names, key=len)) > LONGEST_PATH:
        raise SystemExit(f"{longest} has over {LONGEST_PATH} characters, which Windows may refuse.")
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(name.lower(), name)) != name:
            raise SystemExit(f"{name} and {other} are one file on Windows.")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_suffix(".unfinished")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        for name in names:
            packed.write(folder / name, name)
    if draft.stat().st_size > MOST_BYTES:
        raise SystemExit(f"{draft} is over {MOST_BYTES // 10**6} MB. Leave more out in portable/packages.py.")
    draft.replace(target)
    return names
