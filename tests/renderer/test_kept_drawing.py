"""What is kept from frame to frame shows the same as what is worked out afresh."""

from dataclasses import replace

import numpy as np

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.geometry.camera import Camera, boxes_in_view
from anywheel_renderer.geometry.transforms import looking, rotation, translation
from anywheel_renderer.graphics.choices import Choices, soon_in_view
from anywheel_renderer.graphics.hud import Hud, kept
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.drive.resting import Resting
from anywheel_renderer.world.network.signal_plan import SignalPlan


def test_a_kept_choice_holds_all_that_a_wandering_camera_sees():
    random = np.random.default_rng(3)
    points, chosen_for = random.normal(0, 1, (6000, 3)) * random.choice([3, 30, 300], (6000, 1)), []

    def choose(camera, detail):
        chosen_for.append(camera)
        return soon_in_view(camera, points, 0 * points)

    choices, pose, degrees = Choices(choose), looking((0, 0, 0), (1, 0, 0)), 60.0
    for _ in range(400):
        pose = pose @ translation(*random.normal(0, 0.15, 3))
        for axis in "xyz":
            pose = pose @ rotation(axis, random.normal(0, 0.006))
        degrees += random.normal(0, 0.1)
        camera = Camera.centred(pose, degrees, 16 / 9)
        assert choices.of(camera, 1.0)[boxes_in_view(camera.matrix(), points, 0 * points)].all()
    assert len(chosen_for) < 100


def test_a_kept_part_of_the_hud_is_laid_out_once_for_its_arguments_and_size(gpu):
    hud, laid_out = Hud(gpu), []

    @kept
    def draw(hud, word):
        laid_out.append(word)
        hud.text(100, 100, word, 120)

    def picture(word, size=(160, 90)):
        target = Target(gpu, size)
        target.begin()
        hud.begin(size)
        draw(hud, word)
        hud.flush()
        return target.resolved.read()

    assert picture("one") == picture("one") != picture("two")
    picture("one", (320, 180))
    assert laid_out == ["one", "two", "one"]


def test_instruments_rest_for_one_fast_frame_unless_that_could_matter(gpu, proving_ground):
    hud, driving = Hud(gpu), Drive(proving_ground).state()

    def shown(state, frames, layouts="aaaa"):
        """The frames, of 60 a second, on which what each one shows was laid out."""
        resting = Resting(gpu.quality)
        return [
            resting.layers(hud, replace(state, time_s=frame / 60), layout, lambda i=i: i)
            for i, (frame, layout) in enumerate(zip(frames, layouts, strict=True))
        ]

    assert shown(driving, (0, 1, 2, 3)) == [0, 0, 2, 2]
    assert shown(driving, (0, 0.1, 0.2, 0.3)) == [0, 0, 2, 2]  # a slowed replay
    assert shown(driving, (0, 1, 2, 3), "abbb") == [0, 1, 1, 3]
    assert shown(driving, (0, 1, 1, 1)) == [0, 0, 2, 3]
    assert shown(driving, (0, 2, 4, 3)) == [0, 1, 2, 3]
    assert shown(replace(driving, task=TaskState()), (0, 1, 2, 3)) == [0, 1, 2, 3]
    assert shown(Drive("sprint", race=1).state(), (0, 1, 2, 3)) == [0, 1, 2, 3]


def test_the_lights_change_when_the_plan_says_and_no_sooner(valley):
    plan, time_s, changes = SignalPlan(valley.network), 0.0, 0
    for _ in range(60):
        next_s = plan.next_change_s(time_s)
        now, just_before, after = (np.concatenate(plan.at(it)) for it in (time_s, next_s, next_s + 1e-5))
        assert (now == just_before).all()
        time_s, changes = next_s + 1e-5, changes + (now != after).any()
    assert changes > 50
