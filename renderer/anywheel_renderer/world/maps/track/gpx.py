"""A country road from a GPX track or route."""

from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.track.choosing import choose
from anywheel_renderer.world.maps.track.country import build_road
from anywheel_renderer.world.maps.track.gpx_file import parse_gpx
from anywheel_renderer.world.maps.track.layout import Layout, Style, lay_out
from anywheel_renderer.world.maps.track.trace import read_trace
from anywheel_renderer.world.world import World

_RECORDED = Style(
    width_m=7.0, stop_m=8.0, blur_m=7.0, height_blur_m=22.0, closing_m=80.0, gap_m=5.0, starts_anywhere=True
)


def plan(job: Job) -> tuple[Layout, str]:
    """The road, and the file's credit."""
    job.progress("maps.reading", 0.0)
    trace = read_trace(job.path, parse_gpx)
    piece = choose(job, trace)
    job.progress("maps.planning", 0.1)
    return lay_out(job, piece, _RECORDED, racing=False), trace.credit


def build(job: Job) -> World:
    layout, credit = plan(job)
    world = build_road(job, layout)
    world.credit = credit
    return world
