"""Makes scenarios.jpg and scenario-plan.png: `python -m scripts.scenario_pictures [QUALITY]`."""

import subprocess
import sys
from pathlib import Path

from PIL import Image

from anywheel_renderer.drive.modes.scenario import ScenarioMode
from anywheel_renderer.drive.modes.task import Task
from scripts.task_pictures import Moment, take
from tests.rigs.processes import ANYWHEEL, Hub

PICTURES = Path(__file__).parents[1] / "docs/pictures"


def into_hazard(seconds: float) -> Moment:
    began_s: dict[str, float] = {}

    def moment(task: Task) -> bool:
        assert isinstance(task, ScenarioMode)
        run = task.run
        return bool(run.hazard) and run.time_s - began_s.setdefault("", run.time_s) >= seconds

    return moment


SHOTS = {
    "car-following": ("cockpit", into_hazard(1.4), {"every_s": 3, "start_headway_s": 1}),
    "pedestrian": ("cockpit", into_hazard(1.7), {"ttc_s": 2.2}),
    "cut-in": ("chase", into_hazard(1.4), {"ttc_s": 2.5}),
    "take-over": ("chase", into_hazard(1.0), {"every_s": 3, "budget_s": 3, "speed_kmh": 70}),
}


def main() -> None:
    quality, sheet = sys.argv[1] if len(sys.argv) > 1 else "high", Image.new("RGB", (1280, 720))
    with Hub() as hub:
        for index, (name, (camera, moment, options)) in enumerate(SHOTS.items()):
            picture = take(hub, name, camera, moment, quality, **options)
            sheet.paste(picture, (640 * (index % 2), 360 * (index // 2)))
    sheet.save(PICTURES / "scenarios.jpg", quality=90)
    example = PICTURES.parents[1] / "examples/scenarios/lorry.toml"
    plan = PICTURES / "scenario-plan.png"
    subprocess.run([*ANYWHEEL, "world", "--scenario", example, "--plan", plan], check=True)
    with Image.open(plan) as page:
        page.quantize(64).save(plan, optimize=True)


if __name__ == "__main__":
    main()
