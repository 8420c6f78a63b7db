"""The car as it is drawn, outside and in. Its frame is x forward, y left and z up, from the ground."""

from anywheel_renderer.scenes.drive.car.mirrors import MIRROR_ASPECT
from anywheel_renderer.scenes.drive.car.model import CarModel
from anywheel_renderer.scenes.drive.car.shade import ground_shade
from anywheel_renderer.scenes.drive.car.steering_wheel import RIM_M

__all__ = ["MIRROR_ASPECT", "RIM_M", "CarModel", "ground_shade"]
