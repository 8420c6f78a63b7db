"""Hands that the runtime tracks without controllers."""

from contextlib import ExitStack
from ctypes import byref, cast
from typing import Any

import xr

from anywheel_renderer.shell.xr.controllers import matrix_of
from anywheel_renderer.shell.xr.gestures import JOINTS, bare_hand
from anywheel_renderer.shell.xr.runtime import destroy_later
from anywheel_renderer.shell.xr.tracking import Hand

EXTENSION = "XR_EXT_hand_tracking"


class BareHands:
    def __init__(self, instance: Any, session: Any, stack: ExitStack) -> None:
        self._trackers = {
            side: xr.create_hand_tracker_ext(session, xr.HandTrackerCreateInfoEXT(hand=hand))
            for side, hand in (("left", xr.HandEXT.LEFT), ("right", xr.HandEXT.RIGHT))
        }
        destroy_later(stack, xr.destroy_hand_tracker_ext, *self._trackers.values())
        # pyopenxr's own wrapper passes no array for the joints.
        self._locate = cast(
            xr.get_instance_proc_addr(instance, "xrLocateHandJointsEXT"), xr.PFN_xrLocateHandJointsEXT
        )
        self._joints = (xr.HandJointLocationEXT * JOINTS)()
        self._answer = xr.HandJointLocationsEXT(joint_locations=self._joints)

    def read(self, side: str, space: Any, time: int) -> Hand | None:
        question = xr.HandJointsLocateInfoEXT(base_space=space, time=time)
        self._answer.is_active = 0
        self._locate(self._trackers[side], byref(question), byref(self._answer))
        joints = self._answer.joint_locations
        if not (self._answer.is_active and joints[0].location_flags & xr.SPACE_LOCATION_POSITION_VALID_BIT):
            return None
        places = [joint.pose.position for joint in joints]
        return bare_hand(side, matrix_of(joints[0].pose), [(at.x, at.y, at.z) for at in places])
