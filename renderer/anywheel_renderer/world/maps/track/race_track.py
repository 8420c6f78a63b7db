"""A race track from a CSV centre line with widths."""

from dataclasses import replace

from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.track.choosing import check_extent, choose
from anywheel_renderer.world.maps.track.circuit import build_circuit
from anywheel_renderer.world.maps.track.country import build_road
from anywheel_renderer.world.maps.track.csv_file import parse_csv
from anywheel_renderer.world.maps.track.layout import Layout, Style, lay_out
from anywheel_renderer.world.maps.track.trace import Polyline, read_trace
from anywheel_renderer.world.world import World

_MEASURED = Style(width_m=11.0, stop_m=0.5, blur_m=1.2, height_blur_m=8.0, closing_m=30.0, gap_m=0.5)
_MAPPED = replace(_MEASURED, blur_m=3.0, starts_anywhere=True)


def plan(job: Job) -> Layout:
    job.progress("maps.reading", 0.0)
    trace = read_trace(job.path, parse_csv)
    piece = choose(job, trace)
    job.progress("maps.planning", 0.1)
    layout = lay_out(job, piece, _MEASURED, racing=True)
    if trace.height_column:
        job.note("course.heights", name=trace.height_column)
    if trace.unused_columns:
        job.note("course.columns", names=", ".join(trace.unused_columns[:6]))
    return layout


def lay_out_raceway(job: Job, piece: Polyline) -> Layout:
    """For a line from OpenStreetMap, which has a corner at each of its few points."""
    check_extent(job, piece.points, say("map_error.drive_streets"))
    return lay_out(job, piece, _MAPPED, racing=True)


def build(job: Job) -> World:
    return build_on(job, plan(job))


def build_on(job: Job, layout: Layout) -> World:
    return build_circuit(job, layout) if layout.road.closed else build_road(job, layout)
