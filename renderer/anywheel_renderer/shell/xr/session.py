"""One OpenXR instance and session, from its start to its loss."""

import math
from contextlib import ExitStack, suppress
from ctypes import POINTER, byref, cast
from typing import Any

import xr

from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.gpu import Gpu, Stopwatch
from anywheel_renderer.graphics.quality import is_software
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.phrases import say
from anywheel_renderer.shell.xr import bare_hands
from anywheel_renderer.shell.xr.controllers import Controllers, matrix_of
from anywheel_renderer.shell.xr.library import NoHeadset
from anywheel_renderer.shell.xr.runtime import connect, destroy_later, explained
from anywheel_renderer.shell.xr.swapchain import Swapchain, graphics_binding
from anywheel_renderer.shell.xr.tracking import SIDES, Hand

_STEREO = xr.ViewConfigurationType.PRIMARY_STEREO
_NEAR_M = 0.07
_GLIMPSE_NS = 1_000_000_000


class Session:
    """An OpenXR session. Every method may raise `NoHeadset`, after which only `close` may be called."""

    def __init__(self, gpu: Gpu, in_xr: Stopwatch) -> None:
        self._gpu, self._in_xr = gpu, in_xr
        self._running = False
        self.origin_moved = False
        """The runtime has recentred itself. The reader clears this."""
        self.display_time = 0
        self.period_s = 0.0
        self._views: Any = None
        self._last_bare = dict.fromkeys(SIDES, (0, 0.0))
        self._shown: list[Any] = []
        with gpu.errors.not_ours(), ExitStack() as stack, explained("vr.not_started"):
            self._open(stack)
            self._undo = stack.pop_all()

    def _open(self, stack: ExitStack) -> None:
        self._instance, system, extensions = connect(stack, {bare_hands.EXTENSION})
        needed = xr.get_opengl_graphics_requirements_khr(self._instance, system).min_api_version_supported
        found = divmod(self._gpu.context.version_code // 10, 10)
        if found < (needed.major, needed.minor):
            raise NoHeadset(
                say("vr.old_opengl", needed=f"{needed.major}.{needed.minor}", found="{}.{}".format(*found))
            )
        self._binding = graphics_binding()
        self._session = xr.create_session(
            self._instance, xr.SessionCreateInfo(system_id=system, next=self._binding)
        )
        destroy_later(stack, xr.destroy_session, self._session)
        self._space = xr.create_reference_space(
            self._session, xr.ReferenceSpaceCreateInfo(xr.ReferenceSpaceType.LOCAL)
        )
        destroy_later(stack, xr.destroy_space, self._space)
        view = xr.enumerate_view_configuration_views(self._instance, system, _STEREO)[0]
        self.eye_size: tuple[int, int] = (
            view.recommended_image_rect_width,
            view.recommended_image_rect_height,
        )
        software = is_software(self._gpu.context.info["GL_RENDERER"])
        self._swapchains = []
        for _ in SIDES:
            self._swapchains.append(Swapchain(self._session, self.eye_size, software=software))
            stack.callback(self._swapchains[-1].close)
        self._controllers = Controllers(self._instance, self._session, stack)
        self._bare_hands = None
        if bare_hands.EXTENSION in extensions:
            with suppress(xr.FeatureUnsupportedError):
                self._bare_hands = bare_hands.BareHands(self._instance, self._session, stack)

    def close(self) -> None:
        self._gpu.context.finish()
        with self._gpu.errors.not_ours():
            self._undo.close()

    def begin_frame(self) -> bool:
        """Wait for the headset's next frame. False while it wants none, as when it is taken off."""
        with self._gpu.errors.not_ours(), self._in_xr, explained("vr.lost"):
            self._take_events()
            if not self._running:
                return False
            frame = xr.wait_frame(self._session, xr.FrameWaitInfo())
            with suppress(xr.FrameDiscarded):
                xr.begin_frame(self._session, xr.FrameBeginInfo())
        self.display_time, self.period_s = frame.predicted_display_time, frame.predicted_display_period / 1e9
        self._should_render, self._shown = frame.should_render, []
        return True

    def eyes(self) -> list[Camera] | None:
        """Where they will be when this frame shows, or None if there is nothing to draw."""
        if not self._should_render:
            return None
        with self._in_xr, explained("vr.lost"):
            state, self._views = xr.locate_views(
                self._session, xr.ViewLocateInfo(_STEREO, self.display_time, self._space)
            )
        if not state.view_state_flags & xr.VIEW_STATE_ORIENTATION_VALID_BIT:
            return None
        return [Camera(matrix_of(view.pose), _tangents(view.fov), _NEAR_M) for view in self._views]

    def hands(self) -> dict[str, Hand] | None:
        """Both of them, or None without the focus."""
        with self._in_xr, explained("vr.lost"):
            hands = self._controllers.read(self._space, self.display_time)
            for side in SIDES:
                if hands is not None and side not in hands:
                    bare = self._bare_hands and self._bare_hands.read(side, self._space, self.display_time)
                    # A bare hand that the cameras lose keeps its hold for a moment, but not its pedal.
                    seen_at, grip = self._last_bare[side] = (
                        (self.display_time, bare.grip) if bare else self._last_bare[side]
                    )
                    hands[side] = bare or Hand(
                        grip=grip if self.display_time - seen_at < _GLIMPSE_NS else 0.0
                    )
        return hands

    def pulse(self, side: str, strength: float, seconds: float) -> None:
        with self._in_xr, explained("vr.lost"), suppress(xr.SessionNotFocused):
            self._controllers.pulse(side, strength, seconds)

    def show(self, eye: int, target: Target) -> None:
        with self._gpu.in_gl:
            self._gpu.fences.end_pass()
        with explained("vr.lost"):
            self._swapchains[eye].show(target, self._gpu, self._in_xr)
        with self._in_xr:
            part = xr.SwapchainSubImage(
                self._swapchains[eye].handle, xr.Rect2Di(xr.Offset2Di(0, 0), xr.Extent2Di(*target.size))
            )
            self._shown.append(
                xr.CompositionLayerProjectionView(self._views[eye].pose, self._views[eye].fov, part)
            )

    def end_frame(self) -> None:
        with self._gpu.errors.not_ours(), self._in_xr, explained("vr.lost"):
            layers = (
                [xr.CompositionLayerProjection(space=self._space, views=self._shown)] if self._shown else []
            )
            ending = xr.FrameEndInfo(
                self.display_time, xr.EnvironmentBlendMode.OPAQUE, layers=[byref(layer) for layer in layers]
            )
            xr.end_frame(self._session, ending)

    def _take_events(self) -> None:
        while True:
            try:
                event = xr.poll_event(self._instance)
            except xr.EventUnavailable:
                return
            if event.type == xr.StructureType.EVENT_DATA_INSTANCE_LOSS_PENDING:
                raise NoHeadset(say("vr.ended"))
            if event.type == xr.StructureType.EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
                self.origin_moved = True
            elif event.type == xr.StructureType.EVENT_DATA_SESSION_STATE_CHANGED:
                self._enter(cast(byref(event), POINTER(xr.EventDataSessionStateChanged)).contents.state)

    def _enter(self, state: int) -> None:
        if state == xr.SessionState.READY:
            xr.begin_session(self._session, xr.SessionBeginInfo(_STEREO))
            self._running = self.origin_moved = True  # whoever puts the headset on may be someone new
        elif state == xr.SessionState.STOPPING:
            xr.end_session(self._session)
            self._running = False
        elif state in (xr.SessionState.EXITING, xr.SessionState.LOSS_PENDING):
            raise NoHeadset(say("vr.ended"))


def _tangents(fov: Any) -> tuple[float, float, float, float]:
    return (
        math.tan(fov.angle_left),
        math.tan(fov.angle_right),
        math.tan(fov.angle_down),
        math.tan(fov.angle_up),
    )
