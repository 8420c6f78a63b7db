"""The report's plots, as SVG in data addresses."""

import base64
import io
import textwrap
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

from anywheel_plumbing.text import printable
from anywheel_study.measures.catalogue import SCENARIO_MEASURES
from anywheel_study.measures.series import Series
from anywheel_study.phrases import say
from anywheel_study.report.comparison import Comparison
from anywheel_study.report.design import Design
from anywheel_study.report.trace import Trace, from_reference, share_a_reference
from anywheel_study.report.wording import decimal, translated

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_INK = "#1c2430"
_AXIS_LETTERS = 44  # that fit along a plot of points
_KEY_LETTERS = 56
_LINE_IN = 0.17
_AXES = {
    "lane-keeping": ("along", "from_lane"),
    "lane-change": ("along", "from_road"),
    "obstacle": ("along", "from_road"),
    "braking": ("since_signal", "speed"),
    **dict.fromkeys(SCENARIO_MEASURES, ("since_hazard", "speed")),
}


class _Decimals(ScalarFormatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        return decimal(super().__call__(x, pos))


@contextmanager
def plot_style() -> Iterator[None]:
    with matplotlib.rc_context(fname=Path(__file__).with_name("plots.mplstyle")), warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Glyph .* missing"
        )  # the browser draws the text, with its own fonts
        yield


def points_plot(comparison: Comparison, design: Design, colours: Mapping[str, str], simulated: bool) -> str:
    """Each participant's points, joined across their conditions, beside each mean and its interval."""
    values = comparison.values
    labels, key = _condition_labels(list(values))
    key_in = _LINE_IN * len(key)
    height_in = 2.5 + key_in
    figure = Figure(figsize=(4, height_in))
    axes = figure.add_axes((0.17, (0.425 + key_in) / height_in, 0.81, 1.875 / height_in))
    for number, line in enumerate(key):
        figure.text(0.04, (key_in - _LINE_IN * number) / height_in, line, size=8.5)
    people = sorted({who for each in values.values() for who in each})
    grid = np.array([[each.get(who, np.nan) for who in people] for each in values.values()])
    spread = np.linspace(-0.07, 0.07, len(people)) if len(people) > 1 else np.zeros(len(people))
    places = np.arange(len(values))[:, None] + spread
    for group in dict.fromkeys(design.groups.values()):
        own = [design.groups[condition] == group for condition in values]
        axes.plot(places[own], grid[own], color="#c9ced6", linewidth=0.6, zorder=1)
    for index, (condition, mean) in enumerate(comparison.means.items()):
        axes.plot(places[index], grid[index], "o", color=colours[condition], markersize=4, alpha=0.75)
        if mean.mean is not None:
            axes.plot([index + 0.22], [mean.mean], "D", color=_INK, markersize=4)
        if mean.interval:
            axes.plot([index + 0.22] * 2, mean.interval, color=_INK, linewidth=1.2)
    axes.set_xticks(range(len(values)), labels)
    axes.set(xlim=(-0.5, len(values) - 0.4), ylabel=printable(translated(comparison.measure.unit)))
    axes.set_ylim(_limits(comparison, grid, axes.get_ylim()))
    return _address(figure, simulated)


def _condition_labels(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """What goes under each condition, and the lines of a key below the plot.

    A name is never cut, since two may differ only at the end. If one does not fit, they are numbered.
    """
    names = [printable(name) for name in names]
    wrapped = [_wrap(name, _AXIS_LETTERS // len(names)) for name in names]
    if all(len(lines) <= 2 and " ".join(lines) == name for lines, name in zip(wrapped, names, strict=True)):
        return ["\n".join(lines) for lines in wrapped], []
    numbers = [str(number) for number in range(1, len(names) + 1)]
    entries = (f"{number}: {name}" for number, name in zip(numbers, names, strict=True))
    return numbers, [line for entry in entries for line in _wrap(entry, _KEY_LETTERS)]


def _wrap(text: str, letters: int) -> list[str]:
    """Chinese characters and emoji are as wide as two letters."""
    is_wide = any(unicodedata.east_asian_width(char) in "WF" for char in text)
    return textwrap.wrap(text, max(1, letters // 2 if is_wide else letters), break_on_hyphens=False)


def _limits(comparison: Comparison, grid: Series, everything: tuple[float, float]) -> tuple[float, float]:
    """A few participants' huge interval must not squash the points, nor rounding noise fill the plot."""
    least, most = float(np.nanmin(grid)), float(np.nanmax(grid))
    span = max(most - least, 10.0 ** (1 - comparison.measure.decimals))
    low = min(max(everything[0], least - span), most - span) - 0.02 * span
    high = max(min(everything[1], most + span), least + span) + 0.02 * span
    can_be_negative = comparison.name.endswith("_change") or least < 0
    return low if can_be_negative else max(low, -0.05 * high), high


def trajectory_plot(
    task: str, traces: Mapping[str, Sequence[Trace]], colours: Mapping[str, str], simulated: bool
) -> str:
    """One panel for each condition, on the same scales."""
    across, up = _AXES[task]
    if task == "lane-change" and not share_a_reference([each for own in traces.values() for each in own]):
        traces = {condition: [from_reference(each) for each in own] for condition, own in traces.items()}
        up = "from_reference"
    height_in = 0.55 + 1.45 * len(traces)
    figure = Figure(figsize=(9, height_in))
    figure.subplots_adjust(0.08, 0.5 / height_in, 0.99, 1 - 0.3 / height_in, hspace=0.3)
    panels = figure.subplots(len(traces), sharex=True, sharey=True, squeeze=False)[:, 0]
    for axes, (condition, trials) in zip(panels, traces.items(), strict=True):
        paths = [path for trace in trials for path in trace.paths]
        alpha = max(0.25, 0.9 / max(1, len(paths)) ** 0.3)
        axes.add_collection(LineCollection(paths, colors=colours[condition], linewidths=0.9, alpha=alpha))
        if any(trace.guides for trace in trials):
            longest = max(trials, key=lambda trace: sum(np.ptp(guide[:, 0]) for guide in trace.guides))
            axes.add_collection(LineCollection(longest.guides, colors=_INK, linewidths=0.7, ls="--"))
        axes.plot(*np.concatenate([trace.marks for trace in trials]).T, "x", color=_INK, markersize=4)
        axes.autoscale_view()
        axes.set_title(printable(condition), y=1)
        axes.set_ylabel(say(f"report.axis.{up}"))
    panels[-1].set_xlabel(say(f"report.axis.{across}"))
    return _address(figure, simulated)


def _address(figure: Figure, simulated: bool) -> str:
    if simulated:  # a plot that is copied out of the page keeps its label
        figure.text(
            0.98,
            0.99,
            say("report.simulated").upper(),
            ha="right",
            va="top",
            color="#a8480a",
            size=7,
            weight="bold",
        )
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if type(axis.get_major_formatter()) is ScalarFormatter:
            axis.set_major_formatter(_Decimals())
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None, "Type": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
