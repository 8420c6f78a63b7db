"""Asks a participant one questionnaire, or fills it in for a rehearsal, and stores the answers."""

import random
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from anywheel_study.console import show
from anywheel_study.folder import save
from anywheel_study.phrases import say
from anywheel_study.plan import PlannedForm, PlannedQuestionnaire
from anywheel_study.questionnaire import AskingPage, QuestionnairePage, Ratings
from anywheel_study.questionnaires.answers import Answer, FilledForm, invent_answers
from anywheel_study.questionnaires.choice import Asked, Chosen
from anywheel_study.questionnaires.page import FormPage
from anywheel_study.results import SSQ_ITEMS, Questionnaire

Planned = PlannedQuestionnaire | PlannedForm


class Asker:
    """In each method, `place` is the file for the answers."""

    def __init__(self, forms: Mapping[Chosen, Asked], *, simulated: bool) -> None:
        self._forms, self._simulated = forms, simulated

    def invent(self, planned: Planned, place: Path) -> None:
        seed = f"{planned.participant} {planned.name}"
        if isinstance(planned, PlannedForm):
            answers = invent_answers(self._forms[planned.chosen].form, seed)
            save(place, self._filled(planned, answers, say.language))
        else:
            dice = random.Random(seed)
            save(place, self._rated(planned, {item: int(dice.random() < 0.15) for item in SSQ_ITEMS}))

    def page(self, planned: Planned, place: Path) -> AskingPage:
        participant = str(planned.participant)
        if isinstance(planned, PlannedForm):
            return FormPage(
                *(self._forms[planned.chosen].form, participant, planned.chosen.when, say.language),
                save=lambda answers, language: _keep(place, self._filled(planned, answers, language)),
                draft=place.with_suffix(".draft"),
            )
        return QuestionnairePage(
            participant,
            planned.when,
            say.language,
            lambda ratings: _keep(place, self._rated(planned, ratings)),
        )

    def _rated(self, planned: PlannedQuestionnaire, ratings: Ratings) -> Questionnaire:
        participant, condition = str(planned.participant), planned.condition.name
        return Questionnaire(participant, condition, planned.when, ratings, self._simulated)

    def _filled(self, planned: PlannedForm, answers: dict[str, Answer], language: str) -> FilledForm:
        asked = self._forms[planned.chosen]
        return FilledForm(
            participant=str(planned.participant),
            condition="" if planned.is_of_study else planned.condition.name,
            trial=planned.trial,
            questionnaire=planned.chosen.name,
            when=planned.chosen.when,
            suffix=asked.suffix,
            answers=answers,
            language=language,
            answered=datetime.now().astimezone().isoformat(timespec="seconds"),
            simulated=self._simulated,
            form=asked.form,
        )


def invitation(planned: Planned, link: str) -> str:
    if isinstance(planned, PlannedQuestionnaire):
        return say(f"run.questionnaire_{planned.when}", condition=planned.condition.name, link=link)
    moment = say(f"form.{planned.chosen.when}", condition=planned.condition.name, trial=planned.trial)
    return say("form.link", name=planned.chosen.name, moment=moment, link=link)


def _keep(place: Path, record: Struct) -> None:
    try:
        save(place, record)
    except OSError as error:
        show(say("run.answers_unsaved", place=place, reason=error.strerror))
        raise
