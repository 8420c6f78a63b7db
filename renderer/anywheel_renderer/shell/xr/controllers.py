"""The two controllers, through OpenXR's actions."""

import struct
import tomllib
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import xr

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.transforms import pose_matrix
from anywheel_renderer.shell.xr import direct
from anywheel_renderer.shell.xr.runtime import destroy_later
from anywheel_renderer.shell.xr.tracking import SIDES, Hand

_BUTTONS = ("action", "help", "recentre")
_VALID = int(xr.SPACE_LOCATION_POSITION_VALID_BIT | xr.SPACE_LOCATION_ORIENTATION_VALID_BIT)
_POSE = struct.Struct("7f")  # XrPosef, which is slow to read field by field
_TYPES = {
    "pose": xr.ActionType.POSE_INPUT,
    "haptic": xr.ActionType.VIBRATION_OUTPUT,
    "grip": xr.ActionType.FLOAT_INPUT,
    "trigger": xr.ActionType.FLOAT_INPUT,
    "stick": xr.ActionType.VECTOR2F_INPUT,
    **dict.fromkeys(_BUTTONS, xr.ActionType.BOOLEAN_INPUT),
}


def matrix_of(pose: Any) -> Array:
    x, y, z, w, *position = _POSE.unpack(pose)
    return pose_matrix(position, (w, x, y, z))


class Controllers:
    def __init__(self, instance: Any, session: Any, stack: ExitStack) -> None:
        self._instance, self._session = instance, session
        self._paths = {side: xr.string_to_path(instance, f"/user/hand/{side}") for side in SIDES}
        actions = xr.create_action_set(instance, xr.ActionSetCreateInfo("drive", "Driving"))
        destroy_later(stack, xr.destroy_action_set, actions)  # the instance may serve another session
        self._actions = {
            name: xr.create_action(
                actions,
                xr.ActionCreateInfo(
                    action_name=name,
                    action_type=kind,
                    subaction_paths=list(self._paths.values()),
                    localized_action_name=name.capitalize(),
                ),
            )
            for name, kind in _TYPES.items()
        }
        profiles = tomllib.loads(Path(__file__).with_name("bindings.toml").read_text(encoding="utf-8"))
        for profile, inputs in profiles.items():
            self._suggest(profile, inputs)
        self._spaces = {
            side: xr.create_action_space(session, xr.ActionSpaceCreateInfo(self._actions["pose"], path))
            for side, path in self._paths.items()
        }
        destroy_later(stack, xr.destroy_action, *self._actions.values())
        destroy_later(stack, xr.destroy_space, *self._spaces.values())
        xr.attach_session_action_sets(session, xr.SessionActionSetsAttachInfo(action_sets=[actions]))
        self._sync = xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(actions, xr.NULL_PATH)])
        self._place, self._stick = xr.SpaceLocation(), xr.ActionStateVector2f()
        self._amount, self._button = xr.ActionStateFloat(), xr.ActionStateBoolean()
        self._questions = {
            side: {name: xr.ActionStateGetInfo(action, path) for name, action in self._actions.items()}
            for side, path in self._paths.items()
        }

    def _suggest(self, profile: str, inputs: dict[str, str | dict[str, str]]) -> None:
        bindings = []
        for side in SIDES:
            paths = {"pose": "input/grip/pose", "haptic": "output/haptic"}
            for name, where in inputs.items():
                if path := where if isinstance(where, str) else where.get(side):
                    paths[name] = f"input/{path}"
            bindings += [
                xr.ActionSuggestedBinding(
                    self._actions[name], xr.string_to_path(self._instance, f"/user/hand/{side}/{path}")
                )
                for name, path in paths.items()
            ]
        xr.suggest_interaction_profile_bindings(
            self._instance,
            xr.InteractionProfileSuggestedBinding(
                xr.string_to_path(self._instance, f"/interaction_profiles/{profile}"),
                suggested_bindings=bindings,
            ),
        )

    def read(self, space: Any, time: int) -> dict[str, Hand] | None:
        """Each controller that is switched on, or None without the focus."""
        session = self._session
        try:
            direct.sync_actions(session, self._sync)
        except xr.SessionNotFocused:
            return None
        hands = {}
        for side, ask in self._questions.items():
            grip = self._read_amount(ask["grip"])
            if self._amount.is_active:
                direct.locate_space(self._spaces[side], space, time, place := self._place)
                direct.get_vector(session, ask["stick"], self._stick)
                stick = self._stick.current_state
                hands[side] = Hand(
                    matrix_of(place.pose) if int(place.location_flags) & _VALID == _VALID else None,
                    grip,
                    self._read_amount(ask["trigger"]),
                    (stick.x, stick.y),
                    {name for name in _BUTTONS if self._is_down(ask[name])},
                )
        return hands

    def _read_amount(self, question: Any) -> float:
        direct.get_float(self._session, question, self._amount)
        return float(self._amount.current_state)

    def _is_down(self, question: Any) -> bool:
        direct.get_boolean(self._session, question, self._button)
        return bool(self._button.current_state)

    def pulse(self, side: str, strength: float, seconds: float) -> None:
        where = xr.HapticActionInfo(self._actions["haptic"], self._paths[side])
        xr.apply_haptic_feedback(self._session, where, xr.HapticVibration(round(seconds * 1e9), 0, strength))
