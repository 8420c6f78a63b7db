"""The driver's hands in VR: where the controllers are, or closed on the rim."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from anywheel_protocol import HandPose
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.transforms import pose_matrix
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item, Model
from anywheel_renderer.scenes.drive.car import RIM_M
from anywheel_renderer.scenes.drive.glove import gloves

_SIDES = {"left": -1, "right": 1}
_CURLS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
_CENTRE_M = 0.05  # a hand this near the wheel's axis has no angle to speak of


class Hands:
    def __init__(self, gpu: Gpu) -> None:
        right = gloves(_CURLS, fine=gpu.quality.shadow_px > 0)
        meshes = {"left": [mesh.scaled(-1, 1, 1) for mesh in right], "right": right}
        self._models = {hand: [Model(gpu, m, casts_shadow=False) for m in meshes[hand]] for hand in _SIDES}
        # Where on the rim each hand last held it, clockwise from the wheel's own top.
        self._rim_deg = {hand: 90.0 * side for hand, side in _SIDES.items()}

    def items(
        self, wheel_to_world: Array, poses: Mapping[str, HandPose], holding: Sequence[str], wheel_deg: float
    ) -> list[Item]:
        """The poses and `wheel_to_world` are of the unturned wheel, which `wheel_deg` turns clockwise."""
        items = []
        for hand, side in _SIDES.items():
            pose, models = poses.get(hand), self._models[hand]
            if pose is not None and not pose.tracked:
                pose = None
            if hand in holding:
                if pose is not None and math.hypot(*pose.position[:2]) > _CENTRE_M:
                    self._rim_deg[hand] = math.degrees(math.atan2(*pose.position[:2])) - wheel_deg
                items.append(
                    Item(models[-1], wheel_to_world.dot(_on_rim(self._rim_deg[hand] + wheel_deg, side)))
                )
            elif pose is not None:
                x, y, z, w = pose.orientation
                model = models[round(max(0.0, min(1.0, pose.grip)) * (len(models) - 1))]
                items.append(Item(model, wheel_to_world.dot(pose_matrix(pose.position, (w, x, y, z)))))
        return items


def _on_rim(angle_deg: float, side: int) -> Array:
    """The grip pose of a fist round the rim, with its back outward and its wrist toward the driver."""
    x, y = math.sin(math.radians(angle_deg)), math.cos(math.radians(angle_deg))
    # The arm comes from below, so the higher the hand, the further it rolls round the rim toward the hub.
    roll = math.radians(14 + 42 * max(0.0, y) ** 2)
    out, near = math.cos(roll), math.sin(roll)
    return np.array(
        [
            [side * x * out, -x * near, side * y, RIM_M * x],
            [side * y * out, -y * near, -side * x, RIM_M * y],
            [side * near, out, 0.0, 0.0],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )
