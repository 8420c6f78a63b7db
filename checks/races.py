"""Runs ten races of eight rivals, replays one, and sends two poor drivers round each short course.

`python -m checks.races [rivals] [replay] [beginners]`. It takes about seven minutes.
"""

import argparse
import math
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.scenes.drive.recording.header import stored_cars, stored_spec
from anywheel_renderer.scenes.replay.playback import Playback
from anywheel_renderer.scenes.replay.tape import Tape
from anywheel_renderer.world.catalogue import CIRCUITS
from tests.rigs.racers import MicrobitDriver, holding, play, write_town
from tests.rigs.recorded_drive import RecordedDrive

STRENGTHS = ("easy", "medium", "hard")
LAPS = 2
STUCK_S, STUCK_M = 3.0, 2.0


def rivals(folder: Path) -> bool:
    """All must finish, none may stand or be put back, and the lead must change in each race."""
    races = [(world, strength) for world in CIRCUITS for strength in STRENGTHS]
    passed = True
    for seed, (world, strength) in enumerate([*races, (write_town(folder), "medium")], 1):
        drive = Drive(world, seed=seed, race=LAPS, rivals=7, strength=strength, autopilot=True)
        race, least_m = drive.mode.race, math.inf
        play(drive, 10, until=lambda race=race: race.phase == "racing")
        while race.phase == "racing":
            before = {it.actor: it.along_m for it in race.state().standings}
            if play(drive, STUCK_S, until=lambda race=race: race.phase != "racing") > STUCK_S - 0.01:
                least_m = min(least_m, *(it.along_m - before[it.actor] for it in race.state().standings))
        stats = race.stats()
        times = [it["seconds"] for it in stats["results"] if it["seconds"]]
        put_backs = sum(it["put_backs"] for it in stats["results"])
        print(
            f"{drive.world.name:8} {strength:7}",
            f"{len(times)} finished in {times[0]:.1f} to {times[-1]:.1f} s,",
            f"{stats['lead_changes']} changes of lead, {put_backs} put back,",
            f"at least {least_m:.0f} m in {STUCK_S:g} s",
            flush=True,
        )
        passed &= len(times) == 8 and stats["lead_changes"] > 0 and not put_backs and least_m > STUCK_M
    return passed


def replay(folder: Path) -> bool:
    """Seven rivals, and a player who hits walls and cars and is put back."""
    path = folder / "race.awr"
    with closing(RecordedDrive(path, world="canyon", race=1, rivals=7)) as live:
        race = live.drive.mode.race
        while race.phase != "podium":
            live.hold(1.0, {"throttle": 1.0, "steer": math.sin(live.drive.time_s / 3)})
        shown = live.drive.state().display
    tape = Tape(path)
    playback = Playback(tape, Drive.from_spec(stored_spec(tape.header), *stored_cars(tape.header, path)))
    while playback.rerun.steps < live.drive.steps:
        playback.rerun.step()
    agrees = not playback.rerun.disagreement and playback.state_at(live.drive.steps).display == shown
    put_backs = sum(it["put_backs"] for it in race.stats()["results"])
    verdict = "replays exactly" if agrees else "does not replay"
    print(f"A race of {tape.length_s:.0f} s with {put_backs} put back {verdict}")
    return agrees


def beginners(_: Path) -> bool:
    """Each must finish among five rivals, before the stragglers' time runs out."""
    passed = True
    for world in CIRCUITS:
        for name, driver in (("throttle only", holding(throttle=1.0)), ("micro:bit", MicrobitDriver(1))):
            drive = Drive(world, race=1, beginner=True)
            race = drive.mode.race
            play(
                drive,
                200,
                driver,
                until=lambda race=race: race.state().of_seat(0).seconds or race.phase == "podium",
            )
            (own,) = (it for it in race.stats()["results"] if it["seat"] == 0)
            print(f"{world:8} {name:14} {own['seconds']} s, put back {own['put_backs']} times", flush=True)
            passed &= own["seconds"] is not None
    return passed


def main() -> None:
    parts = {part.__name__: part for part in (rivals, replay, beginners)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=[*parts, []])
    with tempfile.TemporaryDirectory() as folder:
        failed = [name for name in parser.parse_args().parts or parts if not parts[name](Path(folder))]
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
