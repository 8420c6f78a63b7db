"""What reporting the seats' vehicles costs a frame, against its steps: `python -m benchmarks.vehicle_report`.

Each figure is a mean over 20 s at 60 frames a second, in the thread's CPU time, encoding included.
"""

import time
from typing import Any

from anywheel import Drive
from anywheel_protocol import codec
from anywheel_renderer.scenes.drive.game import DriveGame

FRAMES, FRAME_HZ = 1200, 60
CASES: dict[str, dict[str, Any]] = {
    "alone": {"world": "proving-ground"},
    "busy traffic": {"world": "valley", "at": "city", "traffic": "busy"},
    "eight seats": {"world": "sprint", "seats": 8},
}


def main() -> None:
    for name, options in CASES.items():
        game = DriveGame(Drive(autopilot=True, **options))
        steps_s = reports_s = 0.0
        for _ in range(FRAMES):
            began = time.thread_time()
            for _ in range(game.step_hz // FRAME_HZ):
                game.step()
            game.remember()
            stepped = time.thread_time()
            for vehicle in game.vehicles():
                codec.encode(vehicle)
            steps_s, reports_s = steps_s + stepped - began, reports_s + time.thread_time() - stepped
        print(f"{name}: {reports_s / FRAMES * 1e6:.0f} us a frame, {reports_s / steps_s:.2f} of its steps")


if __name__ == "__main__":
    main()
