"""Which trials and questionnaires enter the comparisons."""

from anywheel_study.questionnaires.scores import FormScore
from anywheel_study.report.folder import Results, ScoredTrial
from anywheel_study.results import Questionnaire


class Selection:
    def __init__(self, results: Results, without_flagged: bool) -> None:
        self.without_flagged, self._excluded = without_flagged, results.excluded
        self._driven_by_people = {
            trial.settings.condition
            for trial in results.trials
            if trial.settings.simulated is None and not trial.settings.practice
        }

    def left_out_as(self, trial: ScoredTrial) -> str:
        """Empty for a trial that counts."""
        if trial.settings.practice:
            return "practice"
        if trial.settings.participant in self._excluded:
            return "excluded"
        if trial.settings.simulated is not None and trial.settings.condition in self._driven_by_people:
            return "simulated"  # a rehearsal must not be averaged with people
        return "flagged" if self.without_flagged and trial.result.flags else ""

    def counts(self, answers: Questionnaire | FormScore) -> bool:
        is_rehearsed = answers.simulated and answers.condition in self._driven_by_people
        return not is_rehearsed and answers.participant not in self._excluded
