"""Everything that the drive's cameras look at, brought up to date once a frame."""

import math
from collections.abc import Sequence

import numpy as np

from anywheel_renderer.drive.state import ActorState, Placing, StateFeed
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.geometry.transforms import blend_orientations, pose_matrix
from anywheel_renderer.graphics.atmosphere import Atmosphere
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.landscape import Landscape
from anywheel_renderer.graphics.models import Copies, Item, Material, Model
from anywheel_renderer.graphics.panel import Panel
from anywheel_renderer.graphics.scenery import Visible
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.phrases import wording
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.car import MIRROR_ASPECT, CarModel, ground_shade
from anywheel_renderer.scenes.drive.car_lamps import light_up
from anywheel_renderer.scenes.drive.clearance import Box, TrafficBoxes, vehicle_boxes
from anywheel_renderer.scenes.drive.effects import Effects
from anywheel_renderer.scenes.drive.instruments import ALL_SHOWN, DISPLAY_POINTS, Instruments, Switches
from anywheel_renderer.scenes.drive.particles import Particles
from anywheel_renderer.scenes.drive.props import Props
from anywheel_renderer.scenes.drive.racing.items import RaceItems
from anywheel_renderer.scenes.drive.scenario_actors import ScenarioActors
from anywheel_renderer.scenes.drive.skids import SkidMarks
from anywheel_renderer.scenes.drive.street.street_life import StreetLife
from anywheel_renderer.scenes.drive.vehicles.shown import ShownVehicles
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.world.furniture import cone

_CONES_FAR_M, _CONES_CELL_M = 130.0, 10.0
_MIRROR_FAR_M, _MIRROR_DETAIL = 220.0, 0.25
_DISPLAY_EVERY_S = 0.1
_SHORT_FRAME_S = 1 / 80


class CarLook:
    """What the cars of one car file share on the GPU."""

    def __init__(self, stage: Stage, spec: CarSpec, mirror: Target) -> None:
        self.model = model = CarModel(stage, spec, mirror.texture)
        display_px = 512 if stage.gpu.quality.shadow_px else 320
        self.display = Panel(stage.gpu, model.screen_frame, model.screen_size_m, display_px)
        self.shade = Model(stage.gpu, ground_shade(spec), Material.STAIN)


class ShownCar:
    """An actor as this frame shows it."""

    def __init__(self, actor: ActorState, look: CarLook) -> None:
        self.actor, self.seat = actor, actor.profile.seat or 0
        self.refit(actor, look)
        self.position: Vec3 = (0.0, 0.0, 0.0)
        self.to_world: Array = np.eye(4)
        self.jumped = False
        """It was lifted and put down since the last frame, or time has jumped."""
        self.mirror_sight: Visible | None = None
        self._outside: list[Item] = []
        self._shade: Item | None = None

    def refit(self, actor: ActorState, look: CarLook) -> None:
        """A seat may be given another car, and whatever followed the old one follows that."""
        self.look, self.model = look, look.model
        red, green, blue, _ = (rgba(actor.profile.colour) / 255).tolist()
        self.paint: Vec3 = (red, green, blue)

    @property
    def state(self) -> CarState:
        return self.actor.motion

    def update(self, earlier: Placing | None, actor: ActorState, between: float, *, sought: bool) -> None:
        position, orientation = actor.motion.position, actor.motion.orientation
        if earlier and earlier[0] == actor.placements:
            (x, y, z), (east, north, up) = earlier[1], position
            position = x + (east - x) * between, y + (north - y) * between, z + (up - z) * between
            orientation = blend_orientations(earlier[2], orientation, between)
        self.position, self.to_world = position, pose_matrix(position, orientation)
        same = (self.actor.profile.id, self.actor.placements) == (actor.profile.id, actor.placements)
        self.jumped, self.actor = sought or not same, actor
        self._outside, self._shade = [], None

    def outside(self) -> list[Item]:
        """This and the shade are made once a frame, for all the views that show the car."""
        self._outside = self._outside or self.model.outside(self.to_world, self.state, self.paint)
        return self._outside

    def shade(self) -> Item:
        self._shade = self._shade or Item(self.look.shade, self._ground_pose())
        return self._shade

    def _ground_pose(self) -> Array:
        """In the plane of the ground under the four wheels."""
        a, b, c, d = self.state.wheels
        (ax, ay, az), (bx, by, bz), (cx, cy, cz), (dx, dy, dz) = a.contact, b.contact, c.contact, d.contact
        ahead = ax + bx - cx - dx, ay + by - cy - dy, az + bz - cz - dz
        left = ax - bx + cx - dx, ay - by + cy - dy, az - bz + cz - dz
        length_m, width_m = math.hypot(*ahead) or 1.0, math.hypot(*left) or 1.0
        pose = self.to_world.copy()
        for axis in range(3):
            pose[axis, 0], pose[axis, 1] = ahead[axis] / length_m, left[axis] / width_m
        pose[2, 3] = (az + bz + cz + dz) / 4 + 0.03
        return pose


class Picture:
    def __init__(self, gpu: Gpu, feed: StateFeed, shown: Switches = ALL_SHOWN) -> None:
        self._gpu, self._feed, self._seeks = gpu, feed, feed.seeks
        self.state = state = feed.state
        self.atmosphere = Atmosphere(gpu, state.world, state.weather)
        self.landscape = Landscape(Stage(gpu, self.atmosphere), state.world, wording)
        self.instruments = Instruments(gpu, state.world, shown)
        mirror_px = 512 if gpu.quality.shadow_px else 288
        self._mirror = Target(gpu, (mirror_px, round(mirror_px / MIRROR_ASPECT)))
        self._display_due_s, self._mirror_rests = 0.0, 0
        self._cones, self._props = Copies(gpu, cone()), Props(gpu)
        self._cones_placed: object = None
        self._race_items = RaceItems(gpu, state)
        self._skids = SkidMarks(gpu, state.world.ground)
        self._particles = Particles(gpu)
        self._effects = Effects(self._particles)
        self._vehicle_boxes: list[Box] = []
        self._traffic_boxes, self._time_s = TrafficBoxes(), state.time_s
        self._shown_vehicles = ShownVehicles[ShownCar](gpu)
        self._street = StreetLife(gpu, state)
        self._scenario = ScenarioActors(gpu) if state.display.scenario else None
        self._on_ground: list[Item] = []
        self._standing: list[Item] = []
        self._looks: dict[CarSpec, CarLook] = {}
        self.cars = {actor.profile.id: self._shown(actor) for actor in state.cars}
        """By their actors' ids."""
        self.seated = [self.cars[actor.profile.id] for actor in state.seated]
        self._profiles = [actor.profile for actor in state.cars]

    def update(self, frame: Frame) -> None:
        self.state = state = self._feed.state
        self.atmosphere.begin_frame(state.weather)
        earlier = self._feed.before.placings
        sought, self._seeks = self._seeks != self._feed.seeks, self._feed.seeks
        jumped, motions = {}, {}
        if [actor.profile for actor in state.cars] != self._profiles:
            self._change_cars()
        for actor in state.cars:
            car = self.cars[number := actor.profile.id]
            car.update(earlier.get(number), actor, frame.between, sought=sought)
            jumped[number], motions[number] = car.jumped, (actor.profile.car, actor.motion)
            if car.jumped:
                self._skids.cut(number)
        if state.time_s < self.landscape.stage.time_s:  # a replay went back
            self._skids.clear()
            self._particles.clear()
        if state.task is None:  # a study's participants all see the same
            self._effects.follow(state, jumped, frame.elapsed_s)
        self._vehicle_boxes = []
        self._skids.follow(motions)
        self._on_ground = self._skids.items()
        self.landscape.stage.time_s = state.time_s
        self._standing = self._props.items(state.display.props)
        self._place_cones()
        self._time_s = time_s = state.time_s + (1 - frame.between) * (self._feed.before.time_s - state.time_s)
        self._shown_vehicles.update(list(self.cars.values()), state.traffic, time_s)
        traffic = state.traffic.vehicles.at(time_s) if state.traffic and self.atmosphere.switches else None
        if self._scenario and state.display.scenario:
            traffic = self._scenario.update(state.display.scenario, time_s)
        if self.atmosphere.switches:
            actors = [(car.actor, car.to_world) for car in self.cars.values()]
            light_up(self.atmosphere, actors, traffic)
        self._street.update(state, time_s, self.atmosphere)

    @property
    def vehicles(self) -> list[Box]:
        """A box round each, for cameras to stay out of."""
        if not self._vehicle_boxes:
            self._vehicle_boxes = actors = vehicle_boxes(self.state)
            if self.state.traffic:
                actors += self._traffic_boxes.near(actors, self.state.traffic, self._time_s)
        return self._vehicle_boxes

    def outside(
        self,
        camera: Camera,
        without: ShownCar | None = None,
        detail: float = 1.0,
        behind: ShownCar | None = None,
    ) -> list[Item]:
        """The vehicles, people and signals that a camera may see. A small picture needs less `detail`."""
        cars, cheap = self._shown_vehicles.seen(camera, without, detail)
        shades, bodies = [], []
        for car in cars:
            shades.append(car.shade())
            bodies += car.outside()
        return [
            *shades,
            *self._street.items(camera, detail),
            *(self._scenario.items(camera, detail) if self._scenario else ()),
            *cheap,
            *bodies,
            *self._race_items.seen(self.state, self.cars, camera, without, behind),
        ]

    def inside(self, frame: Frame, car: ShownCar, to_world: Array, wheel_deg: float) -> list[Item]:
        """A cockpit. This draws its mirror and display, which leaves another framebuffer in use."""
        self._mirror_rests -= 1
        if self._mirror_rests < 0 or self._gpu.quality.shadow_px or len(self.seated) > 1:
            self._draw_mirror(car, to_world)
            # At the lowest quality a lone car's mirror rests for a frame, or for two at a headset's rate.
            self._mirror_rests = 2 if frame.elapsed_s < _SHORT_FRAME_S else 1
        self._display_due_s -= frame.elapsed_s
        if self._display_due_s <= 0 or len(self.seated) > 1:  # the cars share one display
            self._display_due_s = _DISPLAY_EVERY_S
            with car.look.display.repaint(frame.hud, DISPLAY_POINTS):
                self.instruments.draw_display(frame.hud, self.state, car.actor, frame.reading)
        return [car.look.display.item(to_world), *car.model.inside(to_world, car.state, car.paint, wheel_deg)]

    def cast_shadows(self, camera: Camera, sight: Visible) -> None:
        if self._gpu.quality.shadow_px:
            cars, items = self._shown_vehicles.casting(camera)
            items += [item for car in cars for item in car.outside()]
            items += self._street.shadow_items(camera)
            items += self._scenario.shadow_items(camera) if self._scenario else ()
            self.landscape.cast_shadows(camera, sight, [*self._standing, *items], [self._cones])

    def draw(self, camera: Camera, sight: Visible, items: Sequence[Item]) -> None:
        items = [*self._on_ground, *self._standing, *items, *self._particles.items()]
        self.landscape.draw(camera, sight, items, [self._cones])

    def _change_cars(self) -> None:
        state = self.state
        for car, actor in zip(self.seated, state.seated, strict=True):
            if car.actor.profile.id != actor.profile.id:
                car.refit(actor, self._look(actor))
                self.cars[actor.profile.id] = car
        self.cars = {it.profile.id: self.cars.get(it.profile.id) or self._shown(it) for it in state.cars}
        self._profiles = [actor.profile for actor in state.cars]

    def _shown(self, actor: ActorState) -> ShownCar:
        return ShownCar(actor, self._look(actor))

    def _look(self, actor: ActorState) -> CarLook:
        if (spec := actor.profile.car) not in self._looks:
            self._looks[spec] = CarLook(self.landscape.stage, spec, self._mirror)
        return self._looks[spec]

    def _draw_mirror(self, car: ShownCar, to_world: Array) -> None:
        camera = Camera.centred(to_world.dot(car.model.mirror_pose), 16, MIRROR_ASPECT)
        if car.mirror_sight is None:
            car.mirror_sight = self.landscape.sight(0.45 / self._gpu.quality.reach**0.5, _MIRROR_FAR_M)
        self._mirror.begin()
        car.mirror_sight.look(camera)
        self.draw(camera, car.mirror_sight, self.outside(camera, car, _MIRROR_DETAIL))
        self._mirror.resolve()

    def _place_cones(self) -> None:
        """Those in sight are chosen again when one has moved, or a seat's car is in another cell."""
        if not len(poses := self.state.cones):
            return
        positions = [car.state.position for car in self.seated]
        placed = poses.tobytes(), [(x // _CONES_CELL_M, y // _CONES_CELL_M) for x, y, _ in positions]
        if placed != self._cones_placed:
            self._cones_placed = placed
            gaps = np.linalg.norm(poses[:, None, :3] - positions, axis=2)
            near = poses[gaps.min(axis=1) < _CONES_FAR_M * self._gpu.quality.reach + _CONES_CELL_M]
            self._cones.place(np.column_stack([near, np.ones(len(near)), np.zeros(len(near))]))
