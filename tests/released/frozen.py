"""The files that the release left, and how today's results are compared with them."""

import json
import math
import shutil
import tarfile
from pathlib import Path

DATA = Path(__file__).parents[1] / "data" / "released"


def frozen(name):
    """What the release gave for one of the observations."""
    return json.loads((DATA / "expected" / f"{name}.json").read_text("utf-8"))


def unpack(folder):
    """Fills a folder with the user's files: those that were typed, and those that the release wrote."""
    shutil.copytree(DATA / "inputs", folder, dirs_exist_ok=True)
    with tarfile.open(DATA / "stored.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def differences(then, now, within=1e-9, path=""):
    """A line for each value that is lost or changed. A table may have gained keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [
            line
            for key, value in then.items()
            for line in (
                differences(value, now[key], within, f"{path}/{key}")
                if key in now
                else [f"{path}/{key} is gone"]
            )
        ]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return differences(dict(enumerate(then)), dict(enumerate(now)), within, path)
    if isinstance(then, float) and isinstance(now, int | float):
        same = math.isclose(then, now, rel_tol=1e-6, abs_tol=within)
    else:
        same = then in (now, "NoneType")  # in an outline, a field that was null promises only its key
    return [] if same else [f"{path} was {then!r}, and is {now!r}"]


def outline(value):
    """Its keys at every depth, and the kind of each value. A list is known by its first item."""
    if isinstance(value, dict):
        return {key: outline(each) for key, each in value.items()}
    if isinstance(value, list):
        return {"first": outline(value[0])} if value else {}
    return "number" if type(value) in (int, float) else type(value).__name__
