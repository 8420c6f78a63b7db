"""What a lab's Python file needs in order to add triggers, actions and measures to scenarios and studies."""

from anywheel_renderer.drive.scenarios.model import Action, Trigger
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_study.measures.own import measure
from anywheel_study.measures.series import TrialData

__all__ = ["Action", "Run", "TrialData", "Trigger", "measure"]
