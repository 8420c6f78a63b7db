"""What a participant does, and in which order."""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from anywheel_protocol import UserError
from anywheel_study.phrases import say
from anywheel_study.questionnaires.choice import Chosen, When
from anywheel_study.study_file import Condition, Study, Task

# One letter only: two would let in initials.
_CODE = re.compile(r"([A-Z]?)[-_ ]?([0-9]{1,4})")


@dataclass(frozen=True, order=True)
class Participant:
    number: int
    letter: str = "P"

    @classmethod
    def parse(cls, typed: str) -> Self:
        match = _CODE.fullmatch(typed.strip().upper())
        if match is None or int(match[2]) == 0:
            raise UserError(say("run.bad_participant"))
        return cls(int(match[2]), match[1] or "P")

    def __str__(self) -> str:
        return f"{self.letter}{self.number:02}"


@dataclass(frozen=True)
class PlannedQuestionnaire:
    """The sickness questionnaire in a participant's plan, before or after a condition."""

    participant: Participant
    condition: Condition
    when: Literal["before", "after"]

    @property
    def name(self) -> str:
        return f"sickness-{self.condition.slug}-{self.when}.json"


@dataclass(frozen=True)
class PlannedForm:
    """One of the study's `questionnaires` in a participant's plan."""

    participant: Participant
    condition: Condition
    """Before or after the whole study, the first or the last."""
    chosen: Chosen
    trial: int | None = None
    """The number of the trial that it follows, if it follows each."""

    @property
    def is_of_study(self) -> bool:
        return self.chosen.when in ("before-study", "after-study")

    @property
    def name(self) -> str:
        which = f"-{self.trial:02}" if self.trial else "" if self.is_of_study else f"-{self.condition.slug}"
        return f"questionnaire-{self.chosen.name}.{self.chosen.when}{which}.json"


@dataclass(frozen=True)
class Trial:
    """One drive in a participant's plan."""

    participant: Participant
    number: int
    condition: Condition
    task: Task
    repeat: int
    practice: bool

    @property
    def name(self) -> str:
        return f"{self.number:02}-{self.condition.slug}-{self.task.slug}"

    @property
    def seed(self) -> int:
        """The trial's random seed. It differs between trials, and is the same on a second attempt."""
        return zlib.crc32(f"{self.participant} {self.number}".encode()) % 1_000_000


Step = PlannedQuestionnaire | PlannedForm | Trial


def balanced_square(count: int) -> list[list[int]]:
    """Williams (1949): each condition comes equally often in each place, and straight after each other."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
    rows = [[(item + shift) % count for item in first] for shift in range(count)]
    return rows + [row[::-1] for row in rows] if count % 2 and count > 1 else rows


def groups_of(study: Study) -> dict[str, list[Condition]]:
    """Each group's conditions. A design within participants has one group, with no name."""
    groups: dict[str, list[Condition]] = {}
    for condition in study.conditions:
        groups.setdefault(study.group_of(condition), []).append(condition)
    return groups


def orders_of(study: Study) -> list[list[Condition]]:
    """What participants get in turn. The groups alternate, and each goes through its own square."""
    groups = list(groups_of(study).values())
    return [[group[index] for index in row] for row in balanced_square(len(groups[0])) for group in groups]


def order_for(study: Study, participant: Participant) -> list[Condition]:
    orders = orders_of(study)
    return orders[(participant.number - 1) % len(orders)]


def group_for(study: Study, participant: Participant) -> str:
    return study.group_of(order_for(study, participant)[0])


def steps_for(study: Study, participant: Participant) -> list[Step]:
    """Of the questionnaires, that on sickness comes nearest to a condition's drives, since sickness fades."""

    def forms(when: When, condition: Condition, trial: int | None = None) -> list[Step]:
        chosen = [one for one in study.questionnaires if one.when == when]
        return [PlannedForm(participant, condition, one, trial) for one in chosen]

    order, number = order_for(study, participant), 0
    steps = forms("before-study", order[0])
    for condition in order:
        steps += forms("before-condition", condition)
        if study.questionnaire:
            steps.append(PlannedQuestionnaire(participant, condition, "before"))
        for task in study.tasks:
            practice_runs = study.practice if task.practice is None else task.practice
            for practice, runs in ((True, practice_runs), (False, task.repeats or study.repeats)):
                for repeat in range(1, runs + 1):
                    number += 1
                    steps.append(Trial(participant, number, condition, task, repeat, practice))
                    steps += [] if practice else forms("after-trial", condition, number)
        if study.questionnaire:
            steps.append(PlannedQuestionnaire(participant, condition, "after"))
        steps += forms("after-condition", condition)
    return steps + forms("after-study", order[-1])


def count_trials(study: Study) -> int:
    return sum(isinstance(step, Trial) for step in steps_for(study, Participant(1)))


def planned_settings(study: Study, trial: Trial) -> dict[str, Any]:
    """The fields of `TrialSettings` that place a trial in the design."""
    task, condition = trial.task, trial.condition
    return {
        "label": task.label,
        "scenario": Path(task.scenario).name,
        "group": study.group_of(condition),
        "factors": condition.factors,
        "setup": study.setup_of(task, condition),
        "instructions": f"{task.instructions} {condition.instructions}".strip(),
        "score_from_s": study.scored_from_s(task),
    }
