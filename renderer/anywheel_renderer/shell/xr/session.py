"""One OpenXR instance and session, from its start to its loss."""

import math
from contextlib import ExitStack, suppress
from ctypes import POINTER, byref, c_uint32, cast
from typing import Any

import xr

from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.gpu import Gpu, Stopwatch
from anywheel_renderer.graphics.quality import is_software
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.phrases import say
from anywheel_renderer.shell.xr import bare_hands, direct
from anywheel_renderer.shell.xr.controllers import Controllers, matrix_of
from anywheel_renderer.shell.xr.library import NoHeadset
from anywheel_renderer.shell.xr.runtime import Explained, connect, destroy_later
from anywheel_renderer.shell.xr.swapchain import Swapchain, graphics_binding
from anywheel_renderer.shell.xr.tracking import SIDES, Hand

_STEREO = xr.ViewConfigurationType.PRIMARY_STEREO
_NEAR_M = 0.07
_GLIMPSE_NS = 1_000_000_000
_LOST = Explained("vr.lost")


class Session:
    """An OpenXR session. Every method may raise `NoHeadset`, after which only `close` may be called."""

    def __init__(self, gpu: Gpu, in_xr: Stopwatch) -> None:
        self._gpu, self._in_xr = gpu, in_xr
        self._running = False
        self.origin_moved = False
        """The runtime has recentred itself. The reader clears this."""
        self.display_time = 0
        self.period_s = 0.0
        self._views = (xr.View * 2)(xr.View(), xr.View())
        self._frame, self._view_state, self._event = xr.FrameState(), xr.ViewState(), xr.EventDataBuffer()
        self._last_bare = dict.fromkeys(SIDES, (0, 0.0))
        self._eyes_shown = 0
        with gpu.errors.not_ours(), ExitStack() as stack, Explained("vr.not_started"):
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
            destroy_later(stack, xr.destroy_swapchain, self._swapchains[-1].handle)
            stack.callback(self._swapchains[-1].close)
        self._make_frame_structures()
        self._controllers = Controllers(self._instance, self._session, stack)
        self._bare_hands = None
        if bare_hands.EXTENSION in extensions:
            with suppress(xr.FeatureUnsupportedError):
                self._bare_hands = bare_hands.BareHands(self._instance, self._session, stack)

    def _make_frame_structures(self) -> None:
        """Once, since making them costs more than the calls that take them."""
        self._where = xr.ViewLocateInfo(_STEREO, 0, self._space)
        parts = [xr.SwapchainSubImage(swapchain.handle) for swapchain in self._swapchains]
        views = [xr.CompositionLayerProjectionView(sub_image=part) for part in parts]
        self._layer = xr.CompositionLayerProjection(space=self._space, views=views)
        self._shown = list(self._layer.views)
        self._ending, self._empty_ending = (
            xr.FrameEndInfo(0, xr.EnvironmentBlendMode.OPAQUE, layers=layers)
            for layers in ([byref(self._layer)], [])
        )

    def close(self) -> None:
        self._gpu.context.finish()
        with self._gpu.errors.not_ours():
            self._undo.close()

    def begin_frame(self) -> bool:
        """Wait for the headset's next frame. False while it wants none, as when it is taken off."""
        with self._gpu.errors.not_ours(), self._in_xr, _LOST:
            self._take_events()
            if not self._running:
                return False
            direct.wait_frame(self._session, None, frame := self._frame)
            with suppress(xr.FrameDiscarded):
                direct.begin_frame(self._session, None)
        self.display_time, self.period_s = frame.predicted_display_time, frame.predicted_display_period / 1e9
        self._should_render, self._eyes_shown = frame.should_render, 0
        return True

    def eyes(self) -> list[Camera] | None:
        """Where they will be when this frame shows, or None if there is nothing to draw."""
        if not self._should_render:
            return None
        with self._in_xr, _LOST:
            self._where.display_time = self.display_time
            direct.locate_views(self._session, self._where, self._view_state, 2, c_uint32(), self._views)
        if not int(self._view_state.view_state_flags) & int(xr.VIEW_STATE_ORIENTATION_VALID_BIT):
            return None
        return [Camera(matrix_of(view.pose), _tangents(view.fov), _NEAR_M) for view in self._views]

    def hands(self) -> dict[str, Hand] | None:
        """Both of them, or None without the focus."""
        with self._in_xr, _LOST:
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
        with self._in_xr, _LOST, suppress(xr.SessionNotFocused):
            self._controllers.pulse(side, strength, seconds)

    def show(self, eye: int, target: Target) -> None:
        with self._gpu.in_gl:
            self._gpu.fences.end_pass()
        with _LOST:
            self._swapchains[eye].show(target, self._gpu, self._in_xr)
        with self._in_xr:
            shown, view = self._shown[eye], self._views[eye]
            shown.pose, shown.fov, extent = view.pose, view.fov, shown.sub_image.image_rect.extent
            extent.width, extent.height = target.size
        self._eyes_shown += 1

    def end_frame(self) -> None:
        with self._gpu.errors.not_ours(), self._in_xr, _LOST:
            ending = self._ending if self._eyes_shown == len(SIDES) else self._empty_ending
            ending.display_time = self.display_time
            xr.end_frame(self._session, ending)

    def _take_events(self) -> None:
        while True:
            if direct.poll_event(self._instance, self._event) == direct.NO_EVENT:
                return
            event, self._event = self._event, xr.EventDataBuffer()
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
