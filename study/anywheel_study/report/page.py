"""Fills the templates of report.html."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from anywheel_study.measures import braking, catalogue, lane
from anywheel_study.measures.sickness import SCALES
from anywheel_study.measures.steering import Reversal
from anywheel_study.report import methods, plots
from anywheel_study.report.comparison import Comparison, compare
from anywheel_study.report.folder import Results, ScoredTrial
from anywheel_study.report.selection import Selection
from anywheel_study.report.table import SICKNESS, Row


@dataclass(frozen=True)
class Section:
    task: str
    comparisons: list[tuple[Comparison, str]]
    """Each with its plot, the main measure first."""
    trajectories: str = ""


def render_page(
    name: str, results: Results, rows: list[Row], selection: Selection, reversal: Reversal
) -> str:
    counted = [trial for trial in results.trials if not selection.left_out_as(trial)]
    ran = [trial.settings for trial in counted]
    every = [trial.settings for trial in results.trials]
    met = {row.condition for row in rows if not row.practice}
    conditions = [each for each in dict.fromkeys(results.planned + sorted(met)) if each in met]
    colours = {each: plots.COLOURS[index % len(plots.COLOURS)] for index, each in enumerate(conditions)}
    tasks = [task for task in catalogue.TASK_MEASURES if any(each.task == task for each in ran)]
    asked = any(row.task == SICKNESS and row.analysed for row in rows)
    with plots.plot_style():
        sections = [_section(task, rows, counted, colours) for task in tasks + [SICKNESS] * asked]
    by_condition = {
        condition: methods.condition_settings(own)
        for condition in conditions
        if (own := [each for each in ran if each.condition == condition])
    }
    by_task = {task: methods.task_settings([each for each in ran if each.task == task]) for task in tasks}
    tallies = [*by_task.values(), *(tally for groups in by_condition.values() for tally in groups.values())]
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = _number
    return templates.get_template("report.html").render(
        title=", ".join(dict.fromkeys(each.study for each in every)) or name,
        results=results,
        selection=selection,
        reversal=reversal,
        ran=ran,
        left_out=Counter(map(selection.left_out_as, results.trials)),
        any_simulated=any(row.simulated for row in rows),
        all_simulated=all(row.simulated for row in rows),
        scripted=sorted({row.condition for row in rows if row.simulated and row.analysed}),
        colours=colours,
        sections=sections,
        sickness={
            scale: [
                compare(rows, SICKNESS, f"ssq_{scale}_{when}", conditions) for when in ("before", "after")
            ]
            for scale in SCALES
        },
        gaps=_gaps(results.trials, counted),
        orders=_orders(results.trials, counted),
        condition_settings=by_condition,
        task_settings=by_task,
        settings_differed=any(setting.differed for tally in tallies for setting in tally),
        signals_lost=any(row.analysed and row.value for row in rows if row.measure.startswith("signals_")),
        release=version("anywheel"),
        moving_mps=catalogue.MOVING_MPS,
        back_in_lane_m=lane.BACK_IN_LANE_M,
        quickest_s=braking.QUICKEST_S,
    )


def _section(task: str, rows: list[Row], counted: list[ScoredTrial], colours: dict[str, str]) -> Section:
    rows = [row for row in rows if row.task == task and not row.practice]
    conditions = [each for each in colours if any(row.condition == each for row in rows)]
    simulated = any(row.simulated and row.analysed for row in rows)
    names = catalogue.TASK_MEASURES.get(task) or [f"ssq_{scale}_change" for scale in SCALES]
    comparisons = [compare(rows, task, name, conditions) for name in names]
    plotted = [
        (each, plots.points_plot(each, colours, simulated) if each.order else "") for each in comparisons
    ]
    if task == SICKNESS:
        return Section(task, plotted)
    traces = {
        each: [one.trace for one in counted if (one.settings.task, one.settings.condition) == (task, each)]
        for each in conditions
    }
    return Section(task, plotted, plots.trajectory_plot(task, traces, colours, simulated))


def _gaps(
    trials: Sequence[ScoredTrial], counted: Sequence[ScoredTrial]
) -> dict[str, list[tuple[str, str, int, int]]]:
    """Where a participant has fewer trials than another: the condition, the task, how many, of how many."""
    have = Counter((one.settings.participant, one.settings.condition, one.settings.task) for one in counted)
    most: dict[tuple[str, str], int] = {}
    for (_, condition, task), count in have.items():
        most[condition, task] = max(count, most.get((condition, task), 0))
    people = {one.settings.participant for one in trials if one.settings.simulated is None}
    gaps = {
        who: [(*cell, got, full) for cell, full in sorted(most.items()) if (got := have[who, *cell]) < full]
        for who in sorted(people | {who for who, _, _ in have})
    }
    return {who: cells for who, cells in gaps.items() if cells}


def _orders(trials: Sequence[ScoredTrial], counted: Sequence[ScoredTrial]) -> Counter[tuple[str, ...]]:
    """How many participants met the conditions in each order."""
    met: dict[str, list[str]] = {one.settings.participant: [] for one in counted}
    for ran in sorted((one.settings for one in trials), key=lambda ran: ran.number):
        met.get(ran.participant, []).append(ran.condition)
    return Counter(tuple(dict.fromkeys(order)) for order in met.values())


def _number(value: float | None, decimals: int) -> str:
    return "\N{EN DASH}" if value is None else f"{value:z.{decimals}f}".replace("-", "\N{MINUS SIGN}")
