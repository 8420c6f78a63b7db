"""The camera, field of view, picture size and frame rate of a trial, for a study's Methods."""

from collections import Counter

from anywheel_renderer.scenes.drive.viewpoint import Viewpoint


class Viewing:
    """Sums up the frames that were drawn while a task ran."""

    def __init__(self, camera: str) -> None:
        self._camera, self._camera_changed = camera, False
        self._sizes: Counter[tuple[int, int]] = Counter()
        self._across_deg = self._up_deg = self._first_s = self._last_s = 0.0

    def add(self, seen: Viewpoint, now_s: float) -> None:
        self._first_s, self._last_s = self._first_s or now_s, now_s
        self._camera_changed |= seen.camera != self._camera
        self._sizes[seen.picture_px] += 1
        self._across_deg += seen.across_deg
        self._up_deg += seen.up_deg

    def facts(self) -> dict[str, object]:
        """The field of view is a mean, since the chase camera's widens with speed."""
        frames, seconds = self._sizes.total(), self._last_s - self._first_s
        angles = (self._across_deg, self._up_deg)
        return {
            "camera": self._camera,
            "camera_changed": self._camera_changed,
            "field_of_view_deg": [round(total / frames, 1) for total in angles] if frames else None,
            "picture_px": self._sizes.most_common(1)[0][0] if frames else None,
            "frame_rate_hz": round((frames - 1) / seconds, 1) if seconds else None,
        }
