"""The `anywheel` command, and `Drive`, with which a program drives a car without a hub, window or clock."""

TYPE_CHECKING = False  # importing `typing` for this would slow the start of every command
if TYPE_CHECKING:
    from anywheel_protocol import UserError as UserError
    from anywheel_protocol.drive_spec import DriveSpec as DriveSpec
    from anywheel_renderer.drive.controllers import Autopilot as Autopilot
    from anywheel_renderer.drive.controllers import Script as Script
    from anywheel_renderer.drive.drive import Drive as Drive
    from anywheel_renderer.drive.state import DriveState as DriveState
    from anywheel_renderer.physics.controls import Controls as Controls
    from anywheel_renderer.world.road import Pose as Pose

_HOMES = {
    "Autopilot": "anywheel_renderer.drive.controllers",
    "Controls": "anywheel_renderer.physics.controls",
    "Drive": "anywheel_renderer.drive.drive",
    "DriveSpec": "anywheel_protocol.drive_spec",
    "DriveState": "anywheel_renderer.drive.state",
    "Pose": "anywheel_renderer.world.road",
    "Script": "anywheel_renderer.drive.controllers",
    "UserError": "anywheel_protocol",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    """Each name is imported when it is first used, because the physics takes a while to load."""
    if name not in _HOMES:
        raise AttributeError(f"module 'anywheel' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_HOMES[name]), name)
