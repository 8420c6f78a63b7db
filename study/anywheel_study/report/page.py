"""Fills the templates of report.html."""

from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from anywheel_study.measures import braking, catalogue, lane, road_users
from anywheel_study.measures.sickness import SCALES
from anywheel_study.measures.steering import Reversal
from anywheel_study.phrases import say
from anywheel_study.questionnaires.form import in_language
from anywheel_study.report import methods, plots, wording
from anywheel_study.report.comparison import compare
from anywheel_study.report.design import Design
from anywheel_study.report.folder import Results, ScoredTrial
from anywheel_study.report.inference import Estimate, estimate
from anywheel_study.report.lanes_crossed import unequal_lanes
from anywheel_study.report.sections import Section
from anywheel_study.report.selection import Selection
from anywheel_study.report.table import Row


def render_page(
    name: str,
    results: Results,
    rows: list[Row],
    selection: Selection,
    reversal: Reversal,
    design: Design,
    sections: list[Section],
) -> str:
    counted = [trial for trial in results.trials if not selection.left_out_as(trial)]
    ran = [trial.settings for trial in counted]
    conditions = list(design.groups)
    colours = {each: plots.COLOURS[index % len(plots.COLOURS)] for index, each in enumerate(conditions)}
    with plots.plot_style():
        plotted = {section.name: _plots(section, counted, design, colours) for section in sections}
    by_condition = {
        condition: methods.condition_settings(own)
        for condition in conditions
        if (own := [each for each in ran if each.condition == condition])
    }
    by_task = {
        section.name: methods.task_settings(own)
        for section in sections
        if (own := [each for each in ran if each.title == section.name])
    }
    tallies = [*by_task.values(), *(tally for groups in by_condition.values() for tally in groups.values())]
    included = [one for one in results.trials if one.settings.participant not in results.excluded]
    return (
        _templates()
        .get_template("report.html")
        .render(
            title=", ".join(dict.fromkeys(trial.settings.study for trial in results.trials)) or name,
            language=say.language,
            results=results,
            selection=selection,
            reversal=reversal,
            design=design,
            ran=ran,
            left_out=Counter(map(selection.left_out_as, results.trials)),
            any_simulated=any(row.simulated for row in rows),
            all_simulated=all(row.simulated for row in rows),
            scripted=sorted({row.condition for row in rows if row.simulated and row.analysed} - {""}),
            colours=colours,
            sections=sections,
            plots=plotted,
            sickness={
                scale: [
                    compare(rows, name, results.measures[name], conditions, design)
                    for name in (f"ssq_{scale}_before", f"ssq_{scale}_after")
                ]
                for scale in SCALES
            },
            asked_once=_asked_once(rows, {each.participant: each.group for each in ran}),
            forms={each.questionnaire: each.form for each in results.forms},
            gaps=_gaps(included, counted, design),
            unequal_lanes=unequal_lanes(
                (one.settings, one.lanes) for one in counted if one.lanes is not None
            ),
            orders=_orders(results.trials, counted),
            condition_settings=by_condition,
            task_settings=by_task,
            settings_differed=any(setting.differed for tally in tallies for setting in tally),
            signals_lost={
                row.task for row in rows if row.measure.startswith("signals_") and row.analysed and row.value
            },
            steering_assisted=any(each.assists.get("steering_assist") for each in ran),
            measured=dict.fromkeys(
                each.name for section in sections for each in section.comparisons if each.order
            ),
            smoothing_s=road_users.SMOOTHING_S,
            release=version("anywheel"),
            moving_mps=catalogue.MOVING_MPS,
            back_in_lane_m=lane.BACK_IN_LANE_M,
            quickest_s=braking.QUICKEST_S,
        )
    )


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"say": wording.phrase, "count": wording.counted}
    templates.tests["phrase"] = lambda key: f"report.{key}" in say
    templates.filters |= {
        "number": wording.number,
        "df": wording.degrees_of_freedom,
        "p": wording.p_value,
        "translated": wording.translated,
        "in_sentence": wording.in_sentence,
        "task_title": wording.task_title,
        "in_language": lambda words: in_language(words, say.language),
    }
    return templates


def _plots(
    section: Section, counted: list[ScoredTrial], design: Design, colours: dict[str, str]
) -> dict[str, str]:
    """By measure. The trajectories are under an empty name."""
    plotted = {
        each.name: plots.points_plot(each, design, colours, section.simulated)
        for each in section.comparisons
        if each.order
    }
    own = [one for one in counted if one.settings.title == section.name]
    if any(one.trace.paths for one in own):
        traces = {
            condition: driven
            for condition in colours
            if (driven := [one.trace for one in own if one.settings.condition == condition])
        }
        plotted[""] = plots.trajectory_plot(section.kind, traces, colours, section.simulated)
    return plotted


def _asked_once(rows: Sequence[Row], groups: dict[str, str]) -> dict[tuple[str, str], Estimate]:
    """The scores from before and after the whole study, by measure and group."""
    values: dict[tuple[str, str], list[float]] = {}
    for row in rows:
        if row.analysed and not row.condition and row.value is not None:
            values.setdefault((row.measure, groups.get(row.participant, "")), []).append(row.value)
    return {key: estimate(values[key]) for key in sorted(values)}


def _gaps(
    trials: Sequence[ScoredTrial], counted: Sequence[ScoredTrial], design: Design
) -> dict[str, list[tuple[str, str, int, int]]]:
    """Where a participant has fewer trials than another of their group.

    Each is the condition, the task, how many, and of how many.
    """
    have = Counter((one.settings.participant, one.settings.condition, one.settings.title) for one in counted)
    most: dict[tuple[str, str], int] = {}
    for (_, condition, task), count in have.items():
        most[condition, task] = max(count, most.get((condition, task), 0))
    people = {one.settings.participant for one in trials if one.settings.simulated is None}
    groups = {one.settings.participant: one.settings.group for one in trials}
    gaps = {
        who: [
            (*cell, got, full)
            for cell, full in sorted(most.items())
            if design.groups[cell[0]] == groups[who] and (got := have[who, *cell]) < full
        ]
        for who in sorted(people | {who for who, _, _ in have})
    }
    return {who: cells for who, cells in gaps.items() if cells}


def _orders(trials: Sequence[ScoredTrial], counted: Sequence[ScoredTrial]) -> Counter[tuple[str, ...]]:
    """How many participants met the conditions in each order."""
    met: dict[str, list[str]] = {one.settings.participant: [] for one in counted}
    for ran in sorted((one.settings for one in trials), key=lambda ran: ran.number):
        met.get(ran.participant, []).append(ran.condition)
    return Counter(tuple(dict.fromkeys(order)) for order in met.values())
