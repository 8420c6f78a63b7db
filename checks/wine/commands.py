"""The rest of the product. Each step returns what it saw."""

import json
import shutil
from pathlib import Path

from PIL import Image

from checks.wine.computer import PROJECT
from checks.wine.driving import WINDOW, window_of
from portable.runtime import PACKAGES
from tests.rigs import rough_drive
from tests.rigs.osm import OsmMap, square
from tests.rigs.plugins import install

PBF = PROJECT.parent / "shared/data/maps/helsinki.osm.pbf"
STUDY = """
name = "Año"
practice = 0
condition = [
    { name = "móvil", device = "phone", simulated = { noise = 0, delay_s = 0 } },
    { name = "teclado", device = "keyboard", simulated = { noise = 0.02, delay_s = 0.3 } },
]
task = [{ name = "lane-keeping", options = { seconds = 5 } }]
"""


def _stats(computer, *arguments, env=None):
    said = computer.anywheel(*arguments, "--stats", "stats.json", env=env)
    return json.loads((computer.documents / "stats.json").read_text("utf-8")) | {"said": said}


def doctor(computer):
    # Another Python's variables, and a pupil's file in the current folder, must not get in.
    (computer.documents / "random.py").write_text("raise SystemExit(9)")
    said = computer.anywheel("doctor", "--serial", "COM9", env={"PYTHONHOME": "C:\\", "PYTHONPATH": "."})
    assert "OpenGL" in said and "COM9" in said, said
    computer.anywheel("doctor", "--report", "informe.txt")
    report = (computer.documents / "informe.txt").read_text("utf-8")
    assert report.count("frames a second") == 5 and "José" not in report, report
    return f"{len(said.splitlines())} lines, no failure; a report of five scenes with no OpenGL error"


def window(computer):
    """pyglet leaves vsync off in a window on Windows."""
    program = (
        "from anywheel_renderer.shell.window import Window; window = Window('Anywheel', (64, 64));"
        "print(window.native.context.get_vsync(), window.context.info['GL_VERSION'])"
    )
    said = computer.start("runtime/python.exe", "-c", program).finish().strip()
    assert said.startswith("True"), said
    return f"vsync and OpenGL: {said}"


def vr(computer):
    # With a runtime named, Anywheel imports pyopenxr and asks the real loader.
    arguments = ("--camera", "vr", "--world", "proving-ground", "--seconds", 0.5, *WINDOW)
    stats = _stats(computer, "drive", *arguments, env={"XR_RUNTIME_JSON": "C:\\absent.json"})
    (line,) = [line for line in stats["said"].splitlines() if "VR" in line or "XR" in line]
    assert "so the drive is on the screen" in line and stats["frames"], stats["said"]
    return line


def maps(computer):
    town = OsmMap()
    town.road(*square(0, 0, 120), (-120, -120), name="Calle Ñandú")
    town.area(*square(0, -95, 12), building="school", building__levels=3)
    dropped = computer.documents / "mi pueblo añejo.osm"
    shutil.move(town.job(computer.documents).path, dropped)
    with window_of(computer, "Start Anywheel.cmd", dropped, "--at", "Ñandú", picture="map"):
        pass
    return "a dropped map opened at a street with accents"


def pbf(computer):
    town = computer.documents / "Jyväskylä.osm.pbf"
    if PBF.exists():
        shutil.copyfile(PBF, town)
    else:
        return "not run: there is no sample"
    stats = _stats(
        computer, "drive", "--world", town, "--radius", 150, "--autopilot", "--fast", "--seconds", 5
    )
    assert stats["distance_m"] > 5, stats
    return f"the autopilot drove {stats['distance_m']:.0f} m"


def replay(computer):
    arguments = ("--world", "proving-ground", "--autopilot", "--fast", "--seconds", 5)
    driven = _stats(computer, "drive", *arguments, "--record", "vuelta nº 1.awr")
    watched = _stats(computer, "replay", "vuelta nº 1.awr", "--fast")
    assert watched["replay"]["agrees"] and watched["distance_m"] == driven["distance_m"] > 5, watched
    return f"the same {watched['distance_m']:.0f} m"


def physics(computer):
    program, drives = Path(shutil.copy(rough_drive.__file__, computer.documents)), []
    for choice in "01":
        said = computer.start("runtime/python.exe", program, env={"ANYWHEEL_COMPILED": choice}).finish()
        drives.append(said.splitlines())
    (plain_form, *plain), (fast_form, *fast) = drives
    assert (plain_form, fast_form) == ("plain", "compiled"), (plain_form, fast_form)
    assert fast == plain
    return f"compiled and plain gave the same {len(plain)} states"


def study(computer):
    (computer.documents / "año.toml").write_text(STUDY, "utf-8")
    computer.anywheel("study", "run", "año.toml", "--simulate", "--participants", 1)
    computer.anywheel("study", "report", "año-simulated")
    results = computer.documents / "año-simulated"
    assert "móvil" in (results / "report.html").read_text("utf-8")
    trials = len(list(results.glob("P*/0*/result.json")))
    assert trials == 2, trials
    return f"{trials} trials and a report"


def scenes(computer):
    for scene, *more in (["crane"], ["ball"], ["blocks"], ["rover", "--program", "line-follower"]):
        moment = ("--seconds", 2, "--frame-rate", 2, "--screenshot", f"{scene}.png")
        stats = _stats(computer, scene, *more, *WINDOW, *moment)
        with Image.open(shutil.copy(computer.documents / f"{scene}.png", computer.pictures)) as picture:
            assert picture.getcolors(100) is None, f"{scene} drew no picture"
    assert stats["program"]["state"] == "running", stats
    return "crane, ball, blocks, and the rover with its program"


def microbit(computer):
    computer.anywheel("microbit", "hex", "volante ñ.hex")
    records = (computer.documents / "volante ñ.hex").read_text("ascii").split()
    assert records[-1] == ":00000001FF" and all(sum(bytes.fromhex(line[1:])) % 256 == 0 for line in records)
    return f"{len(records):,} records with right checksums"


def plugins(computer):
    """Packages from `anywheel new`, put where their README says, pass their own tests against a real hub."""
    packages = computer.folder / "runtime" / PACKAGES
    before = set(packages.iterdir())
    try:
        for kind in ("source", "output"):
            assert "--target" in computer.anywheel("new", kind, f"my-{kind}")
            made = computer.documents / f"my-{kind}"
            module = f"anywheel_my_{kind}"
            shutil.copytree(made / module, packages / module)  # pip would need the network to build it
            install(
                packages, module, **{f"{kind}s": {f"my-{kind}": f"{module}:My{kind.title()}{kind.title()}"}}
            )
            said = computer.start("runtime/python.exe", "-m", "unittest", "discover", "-s", made).finish()
            assert "Ran 3 tests" in said, said
    finally:
        for added in set(packages.iterdir()) - before:
            shutil.rmtree(added) if added.is_dir() else added.unlink()
    return "a new source and a new output ran in processes of their own"


def untouched(computer):
    """Python writes any bytecode that it lacks, so no new file means that none was lacking."""
    files = [path for path in computer.folder.rglob("*") if path.is_file()]
    written = [path for path in files if path.stat().st_mtime > computer.unzipped_s]
    assert not written, written[:10]
    return f"none of {len(files):,} files was written, so the folder may be read-only"
