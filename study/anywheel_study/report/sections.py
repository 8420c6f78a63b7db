"""What the report finds for each task and questionnaire."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from anywheel_protocol.trial import OWN_SCENARIO, TASKS
from anywheel_study.measures.catalogue import TASK_MEASURES
from anywheel_study.measures.sickness import SCALES
from anywheel_study.phrases import say
from anywheel_study.questionnaires.form import in_language
from anywheel_study.report.comparison import Comparison, compare
from anywheel_study.report.design import Design
from anywheel_study.report.folder import Results
from anywheel_study.report.table import SICKNESS, Row
from anywheel_study.report.wording import task_title
from anywheel_study.study_file import slug_of


@dataclass(frozen=True)
class Section:
    name: str
    """As the tables have it: a task's label or name, or a questionnaire's."""
    title: str
    kind: str
    """The name of the task, or else "sickness" or "questionnaire"."""
    comparisons: list[Comparison]
    """The main measure is first."""
    simulated: bool
    events: dict[str, dict[str, Comparison]] = field(default_factory=dict)
    """By measure, then by event."""

    @property
    def anchor(self) -> str:
        return slug_of(self.name)


def design_of(results: Results, rows: Sequence[Row]) -> Design:
    met = {row.condition for row in rows if row.condition and not row.practice}
    conditions = [each for each in dict.fromkeys(results.planned + sorted(met)) if each in met]
    return Design.of(conditions, [trial.settings for trial in results.trials])


def sections_of(
    results: Results, design: Design, rows: Sequence[Row], events: Sequence[Row]
) -> list[Section]:
    sections = []
    for name, title, kind in _parts(results):
        own = [row for row in rows if row.task == name and row.condition and not row.practice]
        if not any(row.analysed for row in own):
            continue
        conditions = [each for each in design.groups if any(row.condition == each for row in own)]
        comparisons = [
            compare(own, measure, results.measures[measure], conditions, design)
            for measure in _measures(results, kind, own)
        ]
        by_event: dict[str, dict[str, list[Row]]] = {each.name: {} for each in comparisons}
        for row in events:
            if row.task == name and row.analysed:
                by_event.get(row.measure, {}).setdefault(row.event, []).append(row)
        compared = {
            measure: {
                event: compare(got, measure, results.measures[measure], conditions, design)
                for event, got in each.items()
            }
            for measure, each in by_event.items()
            if len(each) > 1
        }
        simulated = any(row.simulated and row.analysed for row in own)
        sections.append(Section(name, title, kind, comparisons, simulated, compared))
    return sections


def _parts(results: Results) -> Iterator[tuple[str, str, str]]:
    """Each section's name, title and kind."""
    tasks = {trial.settings.title: trial.settings.task for trial in results.trials}
    kinds = [*TASKS, OWN_SCENARIO]
    for name in sorted(tasks, key=lambda name: kinds.index(tasks[name])):
        yield name, task_title(name), tasks[name]
    for name, form in {each.questionnaire: each.form for each in results.forms}.items():
        yield (
            name,
            say.get(f"report.questionnaire.{name}", in_language(form.title, say.language)),
            "questionnaire",
        )
    yield SICKNESS, task_title(SICKNESS), SICKNESS


def _measures(results: Results, kind: str, rows: Sequence[Row]) -> list[str]:
    """A lab's scenario gets every measure there is, so those that never had a value are not shown."""
    if kind == SICKNESS:
        return [f"ssq_{scale}_change" for scale in SCALES]
    names = list(dict.fromkeys([*TASK_MEASURES.get(kind, ()), *(row.measure for row in rows)]))
    if kind != OWN_SCENARIO:
        return names
    valued = {row.measure for row in rows if row.value is not None}
    shown = [name for name in names if name in valued or name in results.own_measures] or names
    return sorted(shown, key=lambda name: name not in results.own_measures)
