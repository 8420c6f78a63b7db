"""CSV and GPX files, through to the road that is laid along them and the line that the autopilot drives."""

import gzip
from pathlib import Path

import numpy as np

from anywheel_protocol import UserError
from anywheel_renderer.world.maps.formats import format_of
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.track import gpx, race_track, turning
from anywheel_renderer.world.road import Road
from checks.fuzz.hub_state import check_text
from checks.fuzz.mutation import Dice, in_parts, in_text

WATCHED = tuple(f"anywheel_renderer.world.maps.{part}" for part in ("course", "formats", "markup"))
WORDS = (
    *("x", "y", "z", "lat", "lon", "width", "right", "left", "km", "ft", "#", "#REF!", ";", "\t", '"', "nan"),
    *("1e999", "1.234,5", "\u2212", "\ufeff", "\r", "90", "-90", "180", "-180", "0", "shift_jis", "cp037"),
    *("<trk>", "</trk>", "</trkseg><trkseg>", "<ele>9</ele>", "<![CDATA[", "&#27;", '<!ENTITY a "b">'),
)

_MAX_GRADE = 0.15


def seeds(folder: Path) -> list[bytes]:
    angles = np.linspace(0, 2 * np.pi, 14, endpoint=False)
    ring = np.column_stack([70 * np.cos(angles), 45 * np.sin(angles), 3 * np.sin(angles)]).round(1)
    eight = np.column_stack([150 * np.sin(angles), 60 * np.sin(2 * angles), 0 * angles]).round(1)
    hairpin = np.array([[0, 0, 0], [120, 0, 4], [125, 9, 5], [20, 40, 9], [-40, 90, 9]], float)

    def table(heading: str, line: np.ndarray, row: str) -> str:
        return heading + "".join(row.format(*point) + "\n" for point in line)

    def recorded(line: np.ndarray, opening: str, point: str, closing: str) -> str:
        degrees = line / (74_600, 111_200, 1) + (11, 48, 300)
        row = f'<{point} lat="{{1:.6f}}" lon="{{0:.6f}}"><ele>{{2}}</ele></{point}>'
        start = '<?xml version="1.0" encoding="UTF-8"?>\n<gpx><metadata><copyright author="A"/></metadata>\n'
        return f"{start}{opening}\n{table('', degrees, row)}{closing}</gpx>"

    texts = [
        table("# x_m,y_m,w_tr_right_m,w_tr_left_m\n", ring, "{0},{1},5.0,4.5"),
        table("x;y;z;width;note\n", eight, "{0};{1};{2};8.0;a").replace(".", ","),
        table("", hairpin, "{0} {1}"),
        table("lon\tlat\tele\n", hairpin / (74_600, 111_200, 1) + (11, 48, 0), "{0:.6f}\t{1:.6f}\t{2}"),
        recorded(ring * 2, "<trk><name>Lap</name><trkseg>", "trkpt", "</trkseg></trk>"),
        recorded(hairpin, "<rte>", "rtept", "</rte>"),
    ]
    return [*(text.encode() for text in texts), texts[2].encode("utf-16"), gzip.compress(texts[5].encode())]


def mutate(data: bytes, dice: Dice) -> bytes:
    return _scribble(dice) if dice.random() < 0.25 else in_parts(data, dice, in_text, b"\n")


def _scribble(dice: Dice) -> bytes:
    """On a grid, where lines double back on themselves and cross exactly."""
    step_m, rise_m, width_m = (
        dice.choice((3, 10, 25, 60)),
        dice.choice((0, 2, 900)),
        dice.choice((0, 4, 9, 60)),
    )
    rows = [
        [
            step_m * dice.randrange(5),
            step_m * dice.randrange(5),
            *(dice.randint(0, most) for most in (width_m, width_m, rise_m)),
        ]
        for _ in range(dice.randint(2, 9))
    ]
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def run(data: bytes, folder: Path) -> None:
    path = folder / "input.csv"
    path.write_bytes(data)
    job = Job(path, radius_m=300.0 if len(data) % 5 == 0 else None)
    try:
        road = (gpx.plan(job)[0] if format_of(path) == "gpx" else race_track.plan(job)).road
    except UserError as error:
        check_text(str(error))
        return
    check_road(road)
    check_text(road.name)
    assert (np.abs(np.diff(road.points[:, 2])) <= _MAX_GRADE * np.diff(road.stations)).all(), "too steep"
    if not road.closed:
        check_road(turning.out_and_back(road)[1])


def check_road(road: Road) -> None:
    assert all(np.isfinite(values).all() for values in (road.points, road.widths, road.curvatures()))
    assert (np.diff(road.stations) > 0).all() and road.widths.min() > 0
