"""The motion of a car's body, and the forces on it, in plain floats."""

from math import atan2

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.physics.constants import GRAVITY_MPS2

Quaternion = tuple[float, float, float, float]
"""w, x, y, z."""


class Chassis:
    """Body axes are x forward, y left and z up, from the centre of mass."""

    position: Vec3
    orientation: Quaternion
    axes: tuple[float, float, float, float, float, float, float, float, float]
    """The matrix from body to world, row by row."""
    world_velocity: Vec3
    velocity: Vec3
    """In body axes, as is `spin`."""
    spin: Vec3
    felt: Vec3
    """What an upward accelerometer reads at the centre, and its change for each metre along x and y."""

    def __init__(self) -> None:
        self.read([0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0], [0.0] * 6, [0.0] * 6)

    def read(self, pose: list[float], velocity: list[float], acceleration: list[float]) -> None:
        """Take the state of a MuJoCo free joint: linear parts in world axes, angular parts in body axes."""
        px, py, pz, w, x, y, z = pose
        vx, vy, vz, wx, wy, wz = velocity
        ax, ay, az, roll, pitch, _ = acceleration
        xx, xy, xz = 1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y - w * z), 2.0 * (x * z + w * y)
        yx, yy, yz = 2.0 * (x * y + w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z - w * x)
        zx, zy, zz = 2.0 * (x * z - w * y), 2.0 * (y * z + w * x), 1.0 - 2.0 * (x * x + y * y)
        self.position, self.orientation = (px, py, pz), (w, x, y, z)
        self.axes = (xx, xy, xz, yx, yy, yz, zx, zy, zz)
        self.world_velocity, self.spin = (vx, vy, vz), (wx, wy, wz)
        self.velocity = (
            xx * vx + yx * vy + zx * vz,
            xy * vx + yy * vy + zy * vz,
            xz * vx + yz * vy + zz * vz,
        )
        self.felt = (xz * ax + yz * ay + zz * (az + GRAVITY_MPS2), wx * wz - pitch, wy * wz + roll)

    def to_world(self, x: float, y: float, z: float) -> Vec3:
        xx, xy, xz, yx, yy, yz, zx, zy, zz = self.axes
        px, py, pz = self.position
        return px + xx * x + xy * y + xz * z, py + yx * x + yy * y + yz * z, pz + zx * x + zy * y + zz * z

    def yaw(self) -> float:
        return atan2(self.axes[3], self.axes[0])
